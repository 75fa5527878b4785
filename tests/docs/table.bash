# shellcheck shell=bash
# The manual's commands run as they are written, and must exit 0. These are the exceptions.
# A row that no command of the manual matches is an error.

# ---- stands_for TEXT REPLACEMENT, in every command and in this order.

stands_for 'acn[01-24]' 'n[1-2]'
stands_for 'acn[73-96]' 'n[1-2]'
stands_for acn01 n1
stands_for acn07 n1
stands_for --nodes=16 --nodes=2
stands_for --nodes=24 --nodes=2
stands_for '--duration 1h' '--duration 1s'
stands_for '--duration 8h' '--duration 1s'
stands_for slurm-JOB 'slurm-$JOB'
stands_for /apps/ '$SITE/apps/'
stands_for /sw/ '$SITE/sw/'
stands_for /usr/local/bin '$SITE/bin'

# ---- ends STATUS PATTERN REGEX: a command that matches the glob exits so, and prints that.
# A submitted job's status and output count as the command's. The first row that matches holds.

# Nothing stands in for CUDA, so a sample gets as far as looking for the driver.
no_driver='no NVIDIA driver on this machine'
ends 3 'srun * samples/*' "$no_driver"
ends 3 'samples/julia/julia' "$no_driver"
ends 3 'for lapack in *' "-lmkl_intel_thread.*qr: $no_driver.*-lmkl_sequential.*qr: $no_driver"
ends 3 'sbatch * jobs/one-gpu.sbatch' "vector_add: $no_driver"
ends 3 'sbatch * samples/device_query/device_query' "device_query: $no_driver"
ends 3 '* sbatch --wait jobs/multi-node.sbatch' 'Submitted batch job'
ends 1 'sbatch * ./squares' 'squares: CUDA driver version is insufficient'
ends 3 'sbatch * jobs/validate.sbatch' "vector_add, GPU 0 +not run +vector_add: $no_driver.*NOT VALIDATED"
ends 3 'gpucheck selftest' 'the self-test is incomplete'
ends 2 'make validate*' 'account project.*NOT VALIDATED'
ends 0 'cat slurm-JOB.out' "vector_add: $no_driver"
ends 0 'make demo' 'GPUCHECK OK.*Nothing here was validated'

ends 0 'sinfo -R *' 'n1 gpucheck: GPU3 Xid 79: the GPU has fallen off the bus \(0 min ago\); reboot'
ends 1 'gpucheck judge --config new.conf *' 'the power limit is 700 W, not the 500 that the site states'
ends 2 'journalctl -k * | gpucheck xid -' 'Xid 79'
ends 0 '*gpulapack-run *' 'gpulapack: dgesv'
ends 0 'make modules CUDA_ROOTS=*' 'CUDA/12.9'

# ---- not_run COMMAND REASON [CHECK]: CHECK runs in its place, and must exit 0.

not_run 'make test' 'it is what runs this test' 'make --dry-run test'
not_run 'make test TESTS=tests/cluster' 'make test runs this test' \
    'make --dry-run test TESTS=tests/cluster | grep "run-tests tests/cluster$" && ls tests/cluster'
not_run 'make test-intel' 'it fetches 0.8 GB; CI runs it' 'make --dry-run test-intel'
not_run 'make test-portable' 'it fetches 0.5 GB; CI runs it' 'make help | grep -w test-portable'
not_run 'make test-arm' 'it fetches a cross compiler; CI runs it' 'make help | grep -w test-arm'
not_run 'make portable' 'it fetches 0.5 GB; make test-portable runs it' 'make help | grep "make portable "'
portable_is_named='make --print-data-base --dry-run help | grep "^dist/gpucheck-linux-$(uname -m):"'
not_run 'scp dist/gpucheck-linux-x86_64 node01:gpucheck && ssh node01 ./gpucheck quick' \
    'it needs make portable, and another host' "$portable_is_named && gpucheck quick"
not_run 'readelf --string-dump=.licenses dist/gpucheck-linux-x86_64' 'it needs make portable' \
    "$portable_is_named && readelf --string-dump=.comment bin/gpucheck && grep 'add-section .licenses=' mk/portable.mk"
not_run 'scripts/run-tests tests/gpu' 'make test runs those' 'test -x scripts/run-tests && ls tests/gpu/*.bats'
not_run 'make bench' 'minutes of timing' 'make --dry-run bench'
not_run 'make bench BENCH="status quick"' 'timing' \
    'make --dry-run bench BENCH="status quick" | grep "run status quick$" && ls bench/{status,quick}'
not_run 'make bench BENCH=lapack' 'timing' 'make --dry-run bench BENCH=lapack | grep "run lapack$" && ls bench/lapack'
not_run 'GPULAPACK_HOST=$MKLROOT/lib/libmkl_rt.so.2 bench/lapack factor port:30' 'timing, against MKL' \
    'test -x bench/lapack && grep -w factor bench/lapack && grep -w port bench/lapack'
not_run 'dpct -p . --in-root=. --out-root=../migrated --cuda-include-path="$CUDA_HOME/include" julia/kernel.cu julia/julia.c' \
    'neither Debian nor conda-forge has dpct' 'ls compile_commands.json "$CUDA_HOME/include" julia/{kernel.cu,julia.c}'

# ---- needs_intel PATTERN: only tests/intel, which has oneAPI, runs a command that matches the glob.

needs_intel 'ml intel*'
needs_intel '*icx*'
needs_intel '*sycl'
needs_intel 'for lapack in mkl *'
