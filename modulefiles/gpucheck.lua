-- gpucheck, the samples and the job templates, from the checkout or the prefix that holds this file.

local root = myFileName():match("(.*)/modulefiles/[^/]*$")
local share = root
local manual = root .. "/docs"
local first_step = "cd " .. share

whatis("Name: gpucheck")
whatis("Description: Health tests for NVIDIA GPU nodes, with CUDA samples and Slurm job templates")
help([[
Your first GPU job:
  ]] .. first_step .. [[

  ml CUDA && make
  sbatch -A PROJECT jobs/one-gpu.sbatch

Why a program of yours will not run:
  gpucheck doctor ./program

Test the GPUs of a job:
  srun --gpus=1 gpucheck

Sets GPUKIT_SHARE, the folder with samples/ and jobs/, and adds to PATH.
The manual is in ]] .. manual .. ".")

pushenv("GPUKIT_SHARE", share)

if mode() == "load" and not os.getenv("PATH") then
    -- Under `env -i` the shell's default PATH is not exported, and ours would replace it.
    prepend_path("PATH", "/usr/local/bin:/usr/bin:/bin")
end

-- At the front of a search path, a system folder would hide what other modules provide.
if root == "" or root == "/usr" or root == "/usr/local" then
    return
end

prepend_path("PATH", root .. "/bin")
-- Without MANPATH, man follows PATH, and a new MANPATH would hide the system's pages.
if os.getenv("MANPATH") then
    prepend_path("MANPATH", root .. "/share/man")
end
-- For bash completion. The last two are the default, which setting the variable would lose.
prepend_path("XDG_DATA_DIRS", root .. "/share")
append_path("XDG_DATA_DIRS", "/usr/local/share:/usr/share")
