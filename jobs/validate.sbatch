#!/bin/bash
# Validates the GPUs that Slurm gives it: `gpucheck quick`, then the samples on each.
#
#   sbatch -A PROJECT jobs/validate.sbatch             one GPU
#   sbatch -A PROJECT --gpus=8 jobs/validate.sbatch    a whole node
#
# Exits 0 if they were validated, 2 if a step failed, 3 if a step could not run.
#
# One task, at one task per GPU, asks for one GPU. Unlike --gpus=1, that gives way to --gres and
# --gpus-per-node.
#SBATCH --job-name=gpukit-validate
#SBATCH --partition=qgpu
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --ntasks-per-gpu=1
#SBATCH --time=00:10:00
#SBATCH --no-requeue
set -uo pipefail

if [[ -z ${SLURM_JOB_ID:-} ]]; then
    echo "This is a Slurm job. Run: sbatch -A PROJECT $0" >&2
    exit 64
fi

# Slurm runs a copy of this file, so $0 does not lead to the checkout.
steps=jobs/lib/validate-steps.sh
checkout=${GPUKIT:-${SLURM_SUBMIT_DIR:-.}}
if [[ -z ${GPUKIT:-} && ! -f $checkout/$steps ]]; then
    original=$(scontrol show job "$SLURM_JOB_ID" | sed -n 's/^ *Command=//p')
    checkout=$(dirname "$original")/..
fi
if [[ ! -f $checkout/$steps ]]; then
    echo "gpukit is not in ${checkout@Q}. Submit from its folder, or set GPUKIT to that." >&2
    exit 2
fi

# shellcheck source=jobs/lib/validate-steps.sh
source "$checkout/$steps"
validate
