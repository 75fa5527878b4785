# shellcheck shell=bash
# The "conda" way: conda-forge's packages, in a folder of the checkout.

# In a user's shell these are functions, which a script does not inherit; the variables remain.
conda_is_possible() {
    local name
    for name in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
        conda=$(type -P "$name") && return
    done
    return 1
}

# conda_install FOLDER PACKAGE...
conda_install() {
    local prefix=$GPUKIT/.deps/$1
    say "installing in .deps/$1 from conda-forge: ${*:2}"
    if [[ $1 == cuda* ]]; then
        [[ $* != *libcusolver* ]] || say "cuSOLVER adds 0.4 GB to the download and 1 GB of disk to the toolkit."
        say "this CUDA toolkit is a download of about 0.7 GB and takes 1.4 GB of disk. Its licence is" \
            "NVIDIA's CUDA End User License Agreement: https://docs.nvidia.com/cuda/eula/"
    elif [[ $1 == intel ]]; then
        say "Intel's compiler, MKL and OpenCL runtime are a download of about 0.8 GB and take 3.7 GB of disk." \
            "Their licences are Intel's End User License Agreement for Developer Tools and, for MKL, the" \
            "Intel Simplified Software License; the texts come with them, in .deps/intel"
    fi
    # Makes the folder an environment, also when it already holds unpacked packages.
    mkdir -p "$prefix/conda-meta"
    touch "$prefix/conda-meta/history"
    logged "$conda" install --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:2}"
}
