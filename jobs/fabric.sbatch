#!/bin/bash
# Tests the network between whole nodes: a verified NCCL all-reduce over all of them, and then rounds
# of pairs that single out a slow or hanging node. Arguments go to `gpucheck fabric`.
#
#   ml NCCL
#   sbatch -A PROJECT --nodes=16 jobs/fabric.sbatch
#   sbatch -A PROJECT --nodes=16 -w 'acn[01-16]' jobs/fabric.sbatch
#
# Exits as gpucheck does.
#SBATCH --job-name=gpukit-fabric
#SBATCH --partition=qgpu
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=00:20:00
#SBATCH --no-requeue
set -uo pipefail

[[ ${SLURM_JOB_ID:-} ]] || { echo "This is a Slurm job. Run: sbatch -A PROJECT $0" >&2 && exit 64; }

source "${GPUKIT:-${SLURM_SUBMIT_DIR%/jobs}}/jobs/lib/accept-steps.sh" ||
    { echo "Submit from gpukit's folder, or set GPUKIT to it." >&2 && exit 3; }
fabric "$@"
