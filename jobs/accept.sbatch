#!/bin/bash
# Accepts a whole node: `gpucheck accept`, and then `gpucheck burn` if you give burn's options.
#
#   sbatch -A PROJECT -w acn01 jobs/accept.sbatch
#   sbatch -A PROJECT -w acn01 --time=1:10:00 jobs/accept.sbatch --duration 1h
#
# Exits as gpucheck does, with the worse of the two verdicts.
#SBATCH --job-name=gpukit-accept
#SBATCH --partition=qgpu
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --time=00:20:00
#SBATCH --no-requeue
set -uo pipefail

[[ ${SLURM_JOB_ID:-} ]] || { echo "This is a Slurm job. Run: sbatch -A PROJECT $0" >&2 && exit 64; }

source "${GPUKIT:-${SLURM_SUBMIT_DIR%/jobs}}/jobs/lib/accept-steps.sh" ||
    { echo "Submit from gpukit's folder, or set GPUKIT to it." >&2 && exit 3; }
accept "$@"
