#!/bin/bash
# One task for each GPU, on one node.
#
#   sbatch -A PROJECT jobs/task-per-gpu.sbatch [PROGRAM [ARGUMENT...]]
#
# Keep --ntasks-per-node equal to --gpus-per-node. With --gpus-per-task instead, a task would not
# see its peers, and MPI and NCCL could not copy directly between GPUs.
#SBATCH --job-name=task-per-gpu
#SBATCH --partition=qgpu
#SBATCH --nodes=1
#SBATCH --ntasks-per-node=2
#SBATCH --gpus-per-node=2
#SBATCH --time=00:10:00
set -euo pipefail

# Slurm runs a copy of this file, so $0 does not lead to gpukit's folder.
folder=${SLURM_SUBMIT_DIR:?not set. This is a Slurm job. Run: sbatch -A PROJECT $0}
[[ -f ${folder%/jobs}/jobs/lib/template.sh ]] || folder=${GPUKIT_SHARE:-.}
source "${GPUKIT:-${folder%/jobs}}/jobs/lib/template.sh" ||
    { echo "Submit from gpukit's folder, or set GPUKIT to it." >&2 && exit 1; }

# For a job of your own, replace these two lines by: ml CUDA/VERSION; program=(./solver in.dat)
load_cuda
program=("${@:-$GPUKIT/samples/vector_add/vector_add}")

require_program "${program[0]}"

# Without --export=ALL, a job submitted with --export=NONE would lose the module here.
srun --export=ALL --label --kill-on-bad-exit "$GPUKIT/jobs/own-gpu-first" "${program[@]}"
