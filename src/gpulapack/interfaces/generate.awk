# awk -v want=link|explicit|header|fortran -f generate.awk gpulapack_status.h routines.txt [TEMPLATE]
#
# Writes one part of the interfaces. Nothing is decided here: each function only fills a struct call.

function declare(kind, names,    list, i) {
    for (i = split(names, list); i > 0; i--)
        kind_of[list[i]] = kind
}

BEGIN {
    declare("option", "uplo trans side jobz jobu jobvt jobvl jobvr range")
    declare("count", "m n k nrhs itype il iu lwork lrwork liwork")
    declare("ld", "lda ldb ldc ldu ldvt ldz ldvl ldvr")
    declare("number", "lower upper abstol")
    declare("scalars", "a b c u vt z vl vr tau wc")
    declare("reals", "w s wr wi")
    declare("integers", "ipiv")
    declare("result", "found isuppz")
    declare("scratch", "work rwork iwork superb")
    split("s d c z", letter)
    split("float double float double", c_real)
    split("float double gpulapack_complex_float gpulapack_complex_double", c_scalar)
    split("real(c_float) real(c_double) real(c_float) real(c_double)", fortran_real)
    split("real(c_float) real(c_double) complex(c_float_complex) complex(c_double_complex)", fortran_scalar)
}

function emit(text) {
    routines = routines text "\n"
}

function join(list, item) {
    return list (list == "" || item == "" ? "" : ", ") item
}

# Sets count and argument[], leaving out those that match `unwanted`.
function choose_arguments(unwanted,    i, word) {
    count = 0
    for (i = 3; i <= NF; i++) {
        word = $i
        sub(p > 2 ? "^c:" : "^r:", "", word)
        if (word !~ /:/ && word !~ unwanted)
            argument[++count] = word
    }
}

function field_of(word) {
    if (kind_of[word] == "ld")
        return "." substr(word, 3) ".ld"
    return "." word (kind_of[word] ~ /^(scalars|reals|integers)$/ ? ".data" : "")
}

function call_head() {
    return ".name = \"" name "\", .routine = " toupper($1) ", .precision = PRECISION_" toupper(letter[p])
}

# ---- The link interface. `form` is fortran, work (LAPACKE_NAME_work) or lapacke.

function link_type(word) {
    if (form == "fortran" || kind_of[word] !~ /^(option|count|ld|number)$/)
        return "void *"
    return kind_of[word] == "option" ? "char " : kind_of[word] == "number" ? c_real[p] " " : "int64_t "
}

function link_value(word) {
    if (kind_of[word] == "option")
        return form == "fortran" ? "*(const char *)" word : word
    if (kind_of[word] == "number")
        return form == "fortran" ? "read_real(" word ", PRECISION_" toupper(letter[p]) ", 0)" : "(double)" word
    if (kind_of[word] ~ /^(count|ld)$/)
        return (form == "fortran" ? "read_integer(" : "passed_integer(") word ", wide)"
    return word
}

# LAPACK reads syevr's bounds only for the range that they belong to.
function link_field(word,    range) {
    range = word ~ /^(lower|upper)$/ ? "v" : word ~ /^i[lu]$/ ? "i" : ""
    if (range == "")
        return field_of(word) " = " link_value(word)
    return field_of(word) " = (" link_value("range") " | ' ') == '" range "' ? " link_value(word) " : 0"
}

function export_as(symbol, before, after) {
    emit("EXPORTED " returns " " symbol "(" parameters ");")
    emit("EXPORTED " returns " " symbol "(" parameters ")\n{")
    emit("    static struct symbol symbol = {.name = \"" symbol "\", .prefix = \"" before "\", .suffix = \"" after "\"};")
    emit("    " give form "_" name "(host_for(&symbol, __builtin_return_address(0)), " passed ");\n}")
}

function write_link(    i, word, fields, small, lengths, length_types, query, forward, queried) {
    choose_arguments(form == "lapacke" ? "work$" : "^$")
    if (form == "lapacke" && $1 == "gesvd")
        argument[++count] = "superb"
    parameters = form == "fortran" ? "" : "int layout"
    passed = query = form == "fortran" ? "" : "layout"
    fields = call_head() ", .wide_integers = wide" (form == "fortran" ? "" : ", .row_major = layout == ROW_MAJOR")
    small = form == "fortran" ? "" : "(layout != ROW_MAJOR && layout != COLUMN_MAJOR)"
    for (i = 1; i <= count; i++) {
        word = argument[i]
        parameters = join(parameters, link_type(word) word)
        passed = join(passed, word)
        query = join(query, word != "lwork" ? word : form == "fortran" ? "&(int64_t){-1}" : "-1")
        queried += word == "lwork"
        if (kind_of[word] != "scratch" && word != "abstol")
            fields = join(fields, link_field(word))
        if (word ~ /^[mn]$/)
            small = small (small == "" ? "" : " || ") "is_small(" link_value(word) ")"
        if (kind_of[word] == "option" && form == "fortran") {
            lengths = lengths ", 1"
            length_types = length_types ", size_t"
        }
    }
    if (form == "fortran") {
        parameters = parameters ", void *info"
        passed = passed ", info"
        query = query ", info"
    }
    returns = form == "fortran" ? "void" : "int64_t"
    give = form == "fortran" ? "" : "return "
    forward = "function(" passed lengths ")"

    emit("\nstatic " returns " " form "_" name "(const struct host *host, " parameters ")\n{")
    emit("    " returns " (*function)(" parameters length_types ") = (__typeof__(function))host->function;")
    emit("    bool wide = host->wide_integers;")
    emit("    if (" small ") {\n        " give forward ";\n" (give ? "" : "        return;\n") "    }")
    emit("    struct attempt attempt = {.host = host, .call = {" fields "}" (queried ? ", .work = work" : "") "};")
    emit("    if (attempt_begin(&attempt)) {")
    if (queried && give)
        emit("        int64_t refusal = passed_integer(function(" query "), wide);\n        if (refusal)\n            return refusal;")
    else if (queried)
        emit("        function(" query lengths ");")
    emit("        if (attempt_run(&attempt)) {")
    emit(give ? "            return 0;" : "            write_integer(info, wide, 0, 0);\n            return;")
    emit("        }\n    }")
    emit("    " (give ? "int64_t info = " : "") forward ";\n    attempt_end(&attempt);" (give ? "\n    return info;" : "") "\n}")

    if (form == "fortran") {
        export_as(name "_", "", "_")
        export_as(name "_64_", "", "_64_")
        export_as(name "_64", "", "_64")
        export_as("scipy_" name "_", "scipy_", "_")
        export_as("scipy_" name "_64_", "scipy_", "_64_")
    } else {
        word = "LAPACKE_" name (form == "work" ? "_work" : "")
        export_as(word, "", "_")
        export_as(word "_64", "", "_64_")
        export_as(word "64_", "", "_64_")
    }
}

# ---- The explicit interfaces. `device` is "device_" or "".

function c_type(word,    kind) {
    kind = kind_of[word]
    if (kind ~ /^(scalars|reals)$/)
        return (is_input(word) ? "const " : "") (kind == "reals" ? c_real[p] : c_scalar[p]) " *"
    if (kind ~ /^(integers|result)$/)
        return (is_input(word) ? "const " : "") "int *"
    return kind == "option" ? "char " : kind == "number" ? c_real[p] " " : "int "
}

function is_input(word) {
    return ($1 ~ /^(getrs|potrs|ormqr)$/ && word == "a") || ($1 ~ /^or/ && word == "tau") ||
        ($1 ~ /^getr[si]$/ && word == "ipiv")
}

function write_c(    i, word, fields, prototype) {
    fields = call_head()
    for (i = 1; i <= count; i++) {
        word = argument[i]
        prototype = join(prototype, c_type(word) word)
        fields = join(fields, field_of(word) " = " (is_input(word) ? "(void *)" : kind_of[word] == "number" ? "(double)" : "") word)
    }
    prototype = "enum gpulapack_status gpulapack_" device name "(" prototype (device ? ", gpulapack_stream stream" : "") ")"
    if (want == "header")
        emit(prototype ";")
    else
        emit("EXPORTED " prototype "\n{\n    return " (device ? "call_on_device" : "call_from_host") \
            "(&(struct call){" fields "}" (device ? ", stream" : "") ");\n}")
}

function fortran_declaration(word,    kind) {
    kind = kind_of[word]
    if (kind == "result")
        return "integer(c_int), intent(out) :: " word
    if (kind !~ /^(scalars|reals|integers)$/)
        return (kind == "option" ? "character(kind=c_char)" : kind == "number" ? fortran_real[p] : "integer(c_int)") ", value :: " word
    if (device)
        return "type(c_ptr), value :: " word
    return (kind == "scalars" ? fortran_scalar[p] : kind == "reals" ? fortran_real[p] : "integer(c_int)") \
        (is_input(word) ? ", intent(in)" : "") " :: " word "(*)"
}

function write_fortran(    i, names) {
    for (i = 1; i <= count; i++)
        names = join(names, argument[i])
    emit("    integer(c_int) function gpulapack_" device name "( &\n        " names (device ? ", stream" : "") ") bind(c)\n      import")
    for (i = 1; i <= count; i++)
        emit("      " fortran_declaration(argument[i]))
    emit((device ? "      type(c_ptr), value :: stream\n" : "") "    end function")
}

FILENAME ~ /status\.h$/ {
    if (want == "header" && FNR > 2)
        statuses = statuses (statuses == "" ? "" : "\n") $0
    else if ($2 == "=")
        statuses = statuses (statuses == "" ? "" : "\n") "  integer(c_int), parameter :: " tolower($1) " = " ($3 + 0)
}

FILENAME ~ /routines\.txt$/ && /^[a-z]/ {
    emit("")
    for (p = 1; p <= 4; p++) {
        name = letter[p] (p > 2 ? $2 : $1)
        if (want == "link") {
            form = "fortran"; write_link()
            form = "work"; write_link()
            form = "lapacke"; write_link()
            continue
        }
        choose_arguments("(work|isuppz|abstol)$")
        for (side = 0; side < 2; side++) {
            device = side ? "device_" : ""
            if (want == "fortran")
                write_fortran()
            else
                write_c()
        }
    }
}

FILENAME ~ /\.in$/ {
    if ($0 == "@ROUTINES@")
        printf "%s", routines
    else
        print $0 == "@STATUS@" ? statuses : $0
}

END {
    if (want == "link")
        printf "#include \"link/attempt.h\"\n%s", routines
    if (want == "explicit")
        printf "#include \"interfaces/explicit.h\"\n%s", routines
}
