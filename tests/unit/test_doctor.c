/* Doctor's readers and tables. */
#include "unit.h"

#include "doctor/diagnosis.h"
#include "doctor/ld_cache.h"
#include "doctor/libelf.h"
#include "doctor/releases.h"
#include "doctor/search_path.h"
#include "doctor/toolkit_text.h"
#include "util/command.h"
#include "util/file.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { ROUNDS = 2000, MOST = 4 };

struct image {
    char data[4096];
    size_t size;
};

static void put(struct image *image, size_t at, uint64_t number, size_t width)
{
    for (size_t i = 0; i < width; i++)
        image->data[at + i] = (char)(number >> 8 * i);
}

/* In a block of exactly this size, so that the sanitizer sees a read past its end. */
static char *exact_copy(const char *data, size_t size)
{
    return memcpy(xcalloc(size + !size, 1), data, size);
}

static void damage(char *data, size_t size, uint64_t *seed)
{
    for (uint32_t left = 1 + random_below(seed, 4); left > 0; left--)
        data[random_below(seed, (uint32_t)size)] = (char)random_below(seed, 256);
}

static struct fatbin_entry add_random_entry(struct image *image, uint64_t *seed)
{
    uint32_t variant = random_below(seed, 3), ptx = random_below(seed, 2);
    uint32_t minor = random_below(seed, 3);
    size_t at = image->size, header = 64 + 16 * random_below(seed, 4),
           body = random_below(seed, 64);
    struct fatbin_entry entry = {{50 + (int)random_below(seed, 80), "\0af"[variant]},
                                 ptx ? CUDA_RELEASE(13, (int)minor) : 0};
    put(image, at, ptx ? 1 : 2, 2);
    put(image, at + 4, header, 4);
    put(image, at + 8, body, 8);
    put(image, at + 24, 9 << 16 | minor, 4);
    put(image, at + 28, (uint64_t)entry.arch.number, 4);
    put(image, at + 40, variant << 20 | 0x8011, 8);
    image->size += header + body;
    return entry;
}

struct made_fatbin {
    struct image image;
    struct fatbin_entry entries[MOST][MOST];
    int units, counts[MOST];
};

static void make_fatbin(struct made_fatbin *made, uint64_t *seed)
{
    *made = (struct made_fatbin){.units = 1 + (int)random_below(seed, MOST)};
    struct image *image = &made->image;
    for (int unit = 0; unit < made->units; unit++) {
        size_t at = image->size + random_below(seed, 8);
        image->size = at + 16;
        made->counts[unit] = 1 + (int)random_below(seed, MOST);
        for (int i = 0; i < made->counts[unit]; i++)
            made->entries[unit][i] = add_random_entry(image, seed);
        put(image, at, 0x00100001ba55ed50, 8);
        put(image, at + 8, image->size - at - 16, 8);
    }
}

static void a_fatbin_reads_back_as_written(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
        struct made_fatbin made;
        make_fatbin(&made, &seed);
        struct fatbin read = fatbin_read((struct bytes){made.image.data, made.image.size});
        assert_false(read.damaged);
        assert_int_equal(read.count, made.units);
        for (int unit = 0; unit < made.units; unit++) {
            assert_int_equal(read.units[unit].count, made.counts[unit]);
            for (int i = 0; i < made.counts[unit]; i++) {
                struct fatbin_entry got = read.units[unit].entries[i], want = made.entries[unit][i];
                assert_string_equal(gpu_arch_name(got.arch).text, gpu_arch_name(want.arch).text);
                assert_int_equal(got.ptx_release, want.ptx_release);
            }
        }
        fatbin_clear(&read);
    }
}

static void a_cut_or_damaged_fatbin_is_never_read_past_its_end(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int round = 0; round < ROUNDS; round++) {
        struct made_fatbin made;
        make_fatbin(&made, &seed);
        size_t size = 1 + random_below(&seed, (uint32_t)made.image.size - 1);
        char *cut = exact_copy(made.image.data, size);
        struct fatbin read = fatbin_read((struct bytes){cut, size});
        assert_true(read.count < made.units);
        fatbin_clear(&read);

        damage(cut, size, &seed);
        read = fatbin_read((struct bytes){cut, size});
        assert_true((size_t)read.count * 16 <= size);
        fatbin_clear(&read);
        free(cut);
    }
}

static void an_elf_file_is_refused_if_cut_and_stays_in_bounds_if_damaged(void **state)
{
    (void)state;
    struct error error;
    struct elf_file file;
    size_t size;
    /* A file for this program's processor, which under an emulator is not the machine's. */
    Dl_info library = {0};
    assert_true(libelf_load(&error) && dladdr(*(void **)&libelf.elf_begin, &library));
    char *whole = file_read_all(library.dli_fname, 64 << 20, &size, &error);
    assert_int_equal(elf_file_parse(&file, whole, size, &error), ELF_USABLE);
    assert_non_null(elf_file_section(&file, ".text").data);
    elf_file_close(&file);

    uint64_t seed = 3;
    for (int round = 0; round < ROUNDS / 4; round++) {
        size_t kept = random_below(&seed, round % 2 ? 128 : (uint32_t)size);
        char *copy = exact_copy(whole, kept);
        assert_int_equal(elf_file_parse(&file, copy, kept, &error), ELF_BROKEN);
        free(copy);

        /* The tables are at the two ends. */
        copy = exact_copy(whole, size);
        damage(round % 2 ? copy : copy + size - 2048, 2048, &seed);
        if (elf_file_parse(&file, copy, size, &error) == ELF_USABLE) {
            for (int i = 0; i < file.needed_count; i++)
                assert_true(file.needed[i] + strlen(file.needed[i]) < copy + size);
            assert_int_equal(static_runtime_in(&file), 0);
            elf_file_close(&file);
        }
        free(copy);
    }
    free(whole);
}

/* libx.so.1 three times: tuned for some processors, then plain in two folders. */
static struct image make_cache(bool after_old_table)
{
    static const char strings[] = "libx.so.1\0/tuned\0/one\0/two";
    static const size_t paths[] = {10, 17, 22};
    struct image image = {0};
    size_t start = 0, strings_at = 48 + 3 * 24;
    if (after_old_table) {
        strcpy(image.data, "ld.so-1.7.0");
        put(&image, 12, 1, 4);
        start = 32;
    }
    snprintf(image.data + start, 21, "glibc-ld.so.cache1.1");
    put(&image, start + 20, 3, 4);
    for (size_t i = 0; i < 3; i++) {
        put(&image, start + 48 + 24 * i + 4, strings_at, 4);
        put(&image, start + 48 + 24 * i + 8, strings_at + paths[i], 4);
        put(&image, start + 48 + 24 * i + 16, i == 0, 8);
    }
    memcpy(image.data + start + strings_at, strings, sizeof strings);
    image.size = start + strings_at + sizeof strings;
    return image;
}

static void the_cache_gives_each_plain_entry_in_either_format(void **state)
{
    (void)state;
    for (int old = 0; old < 2; old++) {
        struct image image = make_cache(old);
        struct bytes cache = {image.data, image.size};
        uint64_t next = 0;
        assert_string_equal(ld_cache_find(cache, "libx.so.1", &next), "/one");
        assert_string_equal(ld_cache_find(cache, "libx.so.1", &next), "/two");
        assert_null(ld_cache_find(cache, "libx.so.1", &next));
        next = 0;
        assert_null(ld_cache_find(cache, "libx.so", &next));
    }
}

static void a_damaged_cache_gives_only_paths_within_it(void **state)
{
    (void)state;
    uint64_t seed = 4;
    for (int round = 0; round < ROUNDS; round++) {
        struct image image = make_cache(round % 2);
        size_t size = image.size - random_below(&seed, 16);
        char *copy = exact_copy(image.data, size);
        damage(copy, size, &seed);
        uint64_t next = 0;
        for (const char *path;
             (path = ld_cache_find((struct bytes){copy, size}, "libx.so.1", &next));)
            assert_true(path + strlen(path) < copy + size);
        free(copy);
    }
}

static void a_search_path_gives_back_each_entry_with_its_tokens_expanded(void **state)
{
    (void)state;
    static const char *const entries[][2] = {{"", "."},
                                             {"/a b", "/a b"},
                                             {"$ORIGIN", "/o"},
                                             {"${ORIGIN}x", "/ox"},
                                             {"$ORIGIN/..", "/o/.."},
                                             {"$ORIGINAL", "$ORIGINAL"},
                                             {"${ORIGIN", "${ORIGIN"},
                                             {"$", "$"}};
    uint64_t seed = 5;
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t picks[3];
        for (int i = 0; i < 3; i++)
            picks[i] = random_below(&seed, COUNT_OF(entries));
        char list[64];
        snprintf(list, sizeof list, "%s:%s:%s", entries[picks[0]][0], entries[picks[1]][0],
                 entries[picks[2]][0]);
        struct search_path path = {.rest = list, .origin = "/o"};
        for (int i = 0; i < 3; i++) {
            assert_true(search_path_next(&path));
            assert_string_equal(path.entry, entries[picks[i]][0]);
            assert_string_equal(path.folder, entries[picks[i]][1]);
        }
        assert_false(search_path_next(&path));
    }
    assert_false(search_path_next(&(struct search_path){.rest = ""}));
}

static void code_runs_where_nvidia_says(void **state)
{
    (void)state;
    static const struct {
        const char *arch;
        int gpu;
        bool machine_code, ptx;
    } cases[] = {
        {"sm_80", 80, true, true},      {"80", 89, true, true},
        {"8.6", 80, false, false},      {"compute_80", 90, false, true},
        {"sm_90a", 90, true, true},     {"sm_90a", 100, false, false},
        {"sm_100a", 103, false, false}, {"sm_100f", 103, true, true},
        {"sm_100f", 120, false, false}, {"sm_100f", 101, false, false},
        {"10.0", 120, false, true},     {"sm_100", 90, false, false},
    };
    struct gpu_arch arch;
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_true(gpu_arch_parse(cases[i].arch, &arch));
        assert_int_equal(machine_code_runs_on(arch, cases[i].gpu), cases[i].machine_code);
        assert_int_equal(ptx_compiles_for(arch, cases[i].gpu), cases[i].ptx);
    }
    static const char *const refused[] = {"",   "sm_",  "sm_8",         "sm_80x",
                                          "8.", "8.00", "99999999999.9"};
    for (int i = 0; i < COUNT_OF(refused); i++)
        assert_false(gpu_arch_parse(refused[i], &arch));
}

static void drivers_ptx_and_releases_agree(void **state)
{
    (void)state;
    assert_int_equal(release_of_driver("550.54.15"), 12040);
    assert_int_equal(release_of_driver("572.16"), 12080);
    assert_int_equal(release_of_driver("999.1"), 0);
    assert_int_equal(release_of_driver(""), 0);
    assert_int_equal(driver_for_release(release_of_ptx(7, 8)), 520);
    assert_int_equal(driver_for_release(release_of_ptx(8, 5)), 555);
    assert_int_equal(driver_for_release(release_of_ptx(8, 7)), 570);
    assert_int_equal(driver_for_release(release_of_ptx(9, 0)), 580);
    assert_int_equal(newest_major_for(37), 11);
    assert_int_equal(newest_major_for(70), 12);
    assert_int_equal(newest_major_for(75), 0);
}

static void the_last_ccbin_among_any_options_wins(void **state)
{
    (void)state;
    static const char *const options[][2] = {{"-O2", NULL},
                                             {" ", NULL},
                                             {"-ccbinx", NULL},
                                             {"-ccbin  a", "a"},
                                             {"-ccbin=b", "b"},
                                             {"--compiler-bindir c", "c"},
                                             {"--compiler-bindir=d", "d"}};
    uint64_t seed = 6;
    for (int round = 0; round < ROUNDS; round++) {
        char flags[128] = "", *end = flags;
        const char *expected = "";
        for (uint32_t left = random_below(&seed, 5); left > 0; left--) {
            const char *const *option = options[random_below(&seed, COUNT_OF(options))];
            end += sprintf(end, "%s ", option[0]);
            expected = option[1] ? option[1] : expected;
        }
        struct host_compiler compiler = {0};
        host_compiler_from_flags(&compiler, "FLAGS", flags);
        assert_string_equal(compiler.name, expected);
        assert_false(compiler.unchecked);
    }
}

static void bash_reads_a_quoted_word_back_as_it_was(void **state)
{
    (void)state;
    uint64_t seed = 7;
    char text[256] = "";
    for (int i = 0; i < 255; i++) { /* every byte, shuffled */
        uint32_t other = random_below(&seed, (uint32_t)i + 1);
        text[i] = text[other];
        text[other] = (char)(i + 1);
    }
    char script[sizeof(struct shell_word) + 16];
    snprintf(script, sizeof script, "printf %%s %s", quoted(text).text);
    struct error error;
    char *echoed = command_output((const char *[]){"bash", "-c", script, NULL}, 60, &error);
    assert_string_equal(echoed, text);
    free(echoed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fatbin_reads_back_as_written),
        cmocka_unit_test(a_cut_or_damaged_fatbin_is_never_read_past_its_end),
        cmocka_unit_test(an_elf_file_is_refused_if_cut_and_stays_in_bounds_if_damaged),
        cmocka_unit_test(the_cache_gives_each_plain_entry_in_either_format),
        cmocka_unit_test(a_damaged_cache_gives_only_paths_within_it),
        cmocka_unit_test(a_search_path_gives_back_each_entry_with_its_tokens_expanded),
        cmocka_unit_test(code_runs_where_nvidia_says),
        cmocka_unit_test(drivers_ptx_and_releases_agree),
        cmocka_unit_test(the_last_ccbin_among_any_options_wins),
        cmocka_unit_test(bash_reads_a_quoted_word_back_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
