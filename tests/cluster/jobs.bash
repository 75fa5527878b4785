# shellcheck shell=bash
# A scratch checkout for tests of the jobs. Its samples and its gpucheck are scripts, so that a
# test chooses how each ends; Slurm, Lmod, make and the CUDA module are real.

make_checkout() {
    CHECKOUT=$BATS_TEST_TMPDIR/checkout
    mkdir -p "$CHECKOUT"/{bin,samples/{alpha,beta},modulefiles/CUDA}
    cp -R "$ROOT"/{jobs,scripts} "$CHECKOUT"
    cp -R "$ROOT/samples/tools" "$CHECKOUT/samples"
    cp "$ROOT/bin/private-slurm" "$CHECKOUT/bin"
    cp "$ROOT/modulefiles/.modulerc.lua" "$CHECKOUT/modulefiles"
    cp "$ROOT/modulefiles/CUDA/auto.lua" "$CHECKOUT/modulefiles/CUDA"
    cp -R "$BATS_TEST_DIRNAME/stand-ins/." "$CHECKOUT"
    touch "$CHECKOUT"/samples/{alpha,beta}/Makefile
    [[ ! -d $ROOT/.deps ]] || ln -s "$ROOT/.deps" "$CHECKOUT/.deps"
    cd "$CHECKOUT" || return
    forget_site
}

# The machine's own modules and gpucheck would take the place of the test's.
forget_site() {
    local folder folders kept=''
    unset "${!SLURM@}" "${!SBATCH_@}" "${!_ModuleTable@}" "${!__LMOD@}" LOADEDMODULES _LMFILES_ \
        GPUKIT GPUKIT_RESULTS GPUKIT_SHARE
    export MODULEPATH=$BATS_TEST_TMPDIR/site HOME=$BATS_TEST_TMPDIR LMOD_IGNORE_CACHE=1
    IFS=: read -ra folders <<<"$PATH"
    for folder in "${folders[@]}"; do
        [[ -x $folder/gpucheck && ! -x $folder/sh ]] || kept+=:$folder
    done
    PATH=${kept#:}
}

# site_module NAME/VERSION LINE...
site_module() {
    mkdir -p "$MODULEPATH/${1%/*}"
    printf '%s\n' "${@:2}" >"$MODULEPATH/$1.lua"
}

# easybuild_cuda VERSION: the real toolkit, under a module of EasyBuild's shape.
easybuild_cuda() {
    local toolkit
    read -r _ toolkit _ < <("$ROOT/samples/tools/find-cuda")
    site_module "CUDA/$1" 'conflict("CUDA")' "local root = \"$toolkit\"" \
        'prepend_path("PATH", pathJoin(root, "bin"))' 'setenv("EBROOTCUDA", root)' \
        'setenv("CUDA_HOME", root)' 'setenv("CUDA_ROOT", root)' "setenv(\"EBVERSIONCUDA\", \"$1\")"
}

# in_cluster [PRIVATE_SLURM_OPTION...] COMMAND...
in_cluster() {
    timeout 120 "$ROOT/bin/private-slurm" --stand-ins 2 "$@"
}

# submit [SBATCH_OPTION...] SCRIPT...
submit() {
    in_cluster "$ROOT/scripts/run-job" "$@"
}
