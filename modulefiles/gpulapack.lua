-- gpulapack, from the checkout or the prefix that holds this file.

local root = myFileName():match("(.*)/modulefiles/[^/]*$")
local lib = root .. "/lib"
local manual = root .. "/docs/gpulapack.md"

whatis("Name: gpulapack")
whatis("Description: LAPACK on an NVIDIA GPU, for programs that already call LAPACK")
help([[
Run a program as it is:
  gpulapack-run PROGRAM

Or link it, before its own LAPACK:
  gcc program.c -lgpulapack -llapack
  gfortran -I$GPULAPACK_ROOT/include program.f90 -lgpulapack -llapack

Sets GPULAPACK_ROOT, and adds to PATH, CPATH, LIBRARY_PATH, LD_LIBRARY_PATH and
PKG_CONFIG_PATH. Loading it changes no program's LAPACK.
The manual is ]] .. manual .. ".")

if mode() == "load" then
    if not isFile(lib .. "/libgpulapack.so") then
        LmodError("gpulapack is not built. Run `make gpulapack` in " .. root .. ".")
    elseif not os.getenv("PATH") then
        -- Under `env -i` the shell's default PATH is not exported, and ours would replace it.
        prepend_path("PATH", "/usr/local/bin:/usr/bin:/bin")
    end
end

pushenv("GPULAPACK_ROOT", root)

-- At the front of a search path, a system folder would hide what other modules provide.
if root == "" or root == "/usr" or root == "/usr/local" then
    append_path("PKG_CONFIG_PATH", lib .. "/pkgconfig")
    return
end

prepend_path("PATH", root .. "/bin")
prepend_path("CPATH", root .. "/include")
prepend_path("LIBRARY_PATH", lib)
prepend_path("LD_LIBRARY_PATH", lib)
prepend_path("PKG_CONFIG_PATH", lib .. "/pkgconfig")
-- Without MANPATH, man follows PATH, and a new MANPATH would hide the system's pages.
if os.getenv("MANPATH") then
    prepend_path("MANPATH", root .. "/share/man")
end
