# shellcheck shell=bash
# Reads the manual's pages.

# Relative to the top of the tree.
list_pages() {
    (cd "$ROOT" && printf '%s\n' README.md docs/*.md)
}

# fenced PAGE: prints "LINE LANGUAGE TEXT" for each line. The language is "prose" outside a block, and
# "plain" in a block that names none. A block's first line, the fence, has no text.
fenced() {
    awk '/^ *(```|~~~)/ {
            if (language) { language = ""; next }
            indent = match($0, /[`~]/)
            gsub(/[`~ ]/, "")
            language = $0 == "" ? "plain" : $0
            $0 = ""
        }
        { print NR, (language ? language " " substr($0, indent) : "prose " $0) }' "$1"
}

# text_in LANGUAGE PAGE
text_in() {
    fenced "$2" | sed -n "s/^[0-9]* $1 //p"
}

# read_commands PAGE: sets `commands`, whose indexes are line numbers. Fails on a block that could
# hide a command from the test.
read_commands() {
    local number language text first='' open=''
    commands=()
    while IFS= read -r text; do
        read -r number language _ <<<"$text"
        text=${text#* * }
        case $language in
        sh) ;;
        console) [[ $open || $text == '$ '* ]] && text=${text#'$ '} || text='' ;;
        prose | plain | text)
            [[ -z $open ]] || break
            [[ $text != '$ '* ]] || ! echo "$1:$number: a command belongs in a block of sh or console" || return
            continue
            ;;
        c | cpp | cuda | fortran | ini | json | make | yaml) continue ;;
        *) echo "$1:$number: the test does not know blocks of $language; commands go in sh or console" && return 1 ;;
        esac
        [[ $text =~ ^\ *[^\ #] ]] || continue
        [[ ! $text =~ ^(.*[^ ])\ +#\  ]] || text=${BASH_REMATCH[1]}
        open+=${open:+$'\n'}$text
        : "${first:=$number}"
        if [[ $open != *\\ ]] && bash -n <<<"$open" 2>/dev/null; then
            # shellcheck disable=SC2034 # the caller reads it
            commands[first]=$open
            open='' first=''
        fi
    done < <(fenced "$1")
    [[ -z $open ]] || ! echo "$1:$first: bash cannot read this: $open"
}

# anchors PAGE: as GitHub makes them from the headings.
anchors() {
    text_in prose "$1" | sed -nE '/^#+ /{ s/^#+ +//; s/\]\([^)]*\)//g; s/[^[:alnum:] _-]//g; s/ /-/g; s/.*/\L&/p }' |
        awk '{ print $0 (seen[$0]++ ? "-" seen[$0] - 1 : "") }'
}

# links PAGE: the targets of its links and pictures, but for those to other sites.
links() {
    text_in prose "$1" | sed 's/`[^`]*`//g' | grep -oP '(\]\(|^\[[^]]+\]: +|(src|href)=")\K(?![a-z]+:)[^)" ]+'
}

# broken_links PAGE
broken_links() {
    local link file
    while read -r link; do
        file=$(dirname "$1")/${link%%#*}
        [[ $link != '#'* ]] || file=$1
        if [[ ! -e $file ]]; then
            echo "$1: $link: no such file"
        elif [[ $link == *'#'* ]] && ! grep -qxF -- "${link#*#}" <<<"$(anchors "$file")"; then
            echo "$1: $link: no such heading"
        fi
    done < <(links "$1")
}
