#!/bin/bash
# The same program on several inputs, each in a job of its own with one GPU.
#
#   sbatch -A PROJECT jobs/array.sbatch [PROGRAM [ARGUMENT...]]
#
# The input is the last argument. %2 lets two jobs run at a time.
#SBATCH --job-name=array
#SBATCH --partition=qgpu
#SBATCH --array=0-3%2
#SBATCH --ntasks=1
#SBATCH --gpus=1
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

inputs=(1000 100000 10000000 100000000)
input=${inputs[SLURM_ARRAY_TASK_ID]:?has no entry for task $SLURM_ARRAY_TASK_ID}

# Without --export=ALL, a job submitted with --export=NONE would lose the module here.
srun --export=ALL "${program[@]}" "$input"
