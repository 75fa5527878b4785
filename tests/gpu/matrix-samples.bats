#!/usr/bin/env bats
# transpose, syr and julia on a real GPU.

load ../common
load samples

# assert_verified WHAT SAMPLE [ARGUMENT...]
assert_verified() {
    run "$SAMPLES/$2/$2" "${@:3}"
    assert_success
    assert_line --regexp "^$2: PASS: $1 verified, [0-9.]+ ms, [0-9][0-9.e+-]* (GB|billion steps)/s"
}

assert_transposes() {
    assert_verified "$1 x $2 elements" transpose "$1" "$2"
}

@test "transpose verifies the default, one element, a row, a column and an odd shape" {
    assert_verified '8192 x 8192 elements' transpose
    assert_transposes 1 1
    assert_transposes 1 1000
    assert_transposes 1000 1
    assert_transposes 1031 1027
}

@test "transpose verifies more than 65535 tiles, down and across" {
    require_gpu_megabytes 5000
    local long=$((65536 * 128 + 1)) # enough for tiles of up to 128
    assert_transposes "$long" 64
    assert_transposes 128 $((long / 2 + 1))
}

@test "transpose verifies thin matrices, tall and wide, on both sides of the change of kernel" {
    for breadth in 2 3 4 32 33 63 64; do
        assert_transposes 20011 $breadth
        assert_transposes $breadth 20011
    done
}

@test "transpose verifies more than 2^31 elements" {
    require_gpu_megabytes 18000
    assert_transposes 46349 46351
    assert_transposes 715827901 3
}

@test "syr verifies the default, one element and an odd size" {
    assert_verified '8192 x 8192 elements' syr
    assert_verified '1 x 1 elements' syr 1
    assert_verified '1027 x 1027 elements' syr 1027
}

@test "julia verifies the default, one pixel and an odd size, and writes each picture" {
    assert_verified '1024 x 1024 pixels' julia
    assert_equal "$(head -n 3 julia.pgm | xargs)" 'P5 1024 1024 255'
    assert_verified '1 x 1 pixels' julia 1
    assert_verified '333 x 333 pixels' julia 333 odd.pgm
    assert_equal "$(tail -n +4 odd.pgm | wc -c)" $((333 * 333))
}

@test "julia says that it cannot write a picture" {
    run "$SAMPLES/julia/julia" 8 no/such.pgm
    assert_failure 1
    assert_line "julia: cannot write the picture 'no/such.pgm': No such file or directory."
    refute_output --partial PASS
}

@test "a matrix that does not fit exits 1, also when its byte count overflows" {
    for sample in transpose syr julia; do
        run "$SAMPLES/$sample/$sample" $((2 ** 31))
        assert_failure 1
        assert_output --partial "an array of $((2 ** 62)) elements does not fit"
    done
}

@test "syr catches an update of the wrong triangle" {
    build_changed syr syr.c 's/FILL_MODE_LOWER/FILL_MODE_UPPER/'
    run "$CHANGED" 33
    assert_failure 1
    assert_output --partial 'wrong result: element (1, 0) '
}

@test "julia catches a reduction that stops a round early" {
    build_changed julia kernel.cu 's/stride > 0/stride > 1/'
    run "$CHANGED" 333
    assert_failure 1
    assert_output --partial 'wrong result: the total '
}
