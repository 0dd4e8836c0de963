/* Small files that unpack to more than the memory allowed are refused before they are unpacked. */
#include "data/npy.h"
#include "hdf5_text.h"
#include "tables.h"

#include <matio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zip.h>

enum { ROWS = 2, FEATURES = 6000000, BYTES = ROWS * FEATURES * 8, HEADROOM = BYTES / 3 };

static void assert_refused_under_a_cap(const char *path)
{
#ifdef __SANITIZE_ADDRESS__
    skip(); /* it cannot work under a cap */
#endif
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    assert_true(facts.st_size < BYTES / 100);
    char pages[32];
    FILE *usage = fopen("/proc/self/statm", "re");
    assert_non_null(fgets(pages, sizeof pages, usage));
    fclose(usage);
    struct rlimit before, cap;
    getrlimit(RLIMIT_AS, &before);
    cap = (struct rlimit){strtoul(pages, NULL, 10) * (size_t)getpagesize() + HEADROOM,
                          before.rlim_max};
    assert_int_equal(setrlimit(RLIMIT_AS, &cap), 0);
    getrlimit(RLIMIT_AS, &cap);
    if (cap.rlim_cur == before.rlim_cur)
        skip(); /* an emulator ignores it */
    fsp_status status = try_load(path, DEFAULTS, NULL, &(fsp_data *){NULL});
    setrlimit(RLIMIT_AS, &before);
    assert_fails(status, FSP_ERROR_MEMORY, "fewer rows or features");
}

TEST(h5ad)
{
    char arrays[] = "X f8 2x6000000\nobs/class i1 2 0 1\n";
    hid_t file = H5Fcreate(temporary_path("cells"), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    write_arrays(file, arrays);
    H5Fclose(file);
    assert_refused_under_a_cap(temporary_path("cells"));
}

TEST(mat)
{
    mat_t *file = Mat_CreateVer(temporary_path("zeros.mat"), NULL, MAT_FT_MAT5);
    void *values[] = {test_zeros(BYTES, 1), (double[]){0, 1}};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        matvar_t *variable =
            Mat_VarCreate(i ? "y" : "X", MAT_C_DOUBLE, MAT_T_DOUBLE, 2,
                          (size_t[]){ROWS, i ? 1 : FEATURES}, values[i], MAT_F_DONT_COPY_DATA);
        Mat_VarWrite(file, variable, MAT_COMPRESSION_ZLIB);
        Mat_VarFree(variable);
    }
    Mat_Close(file);
    assert_refused_under_a_cap(temporary_path("zeros.mat"));
}

TEST(npz)
{
    zip_t *zip = zip_open(temporary_path("zeros.npz"), ZIP_CREATE, NULL);
    for (size_t i = 0; i < 2; i++) {
        npy_header header = {
            .kind = 'f', .item_size = 8, .dimensions = 2, .shape = {ROWS, i ? 1 : FEATURES}};
        npy_text text = npy_format(&header);
        size_t size = text.size + npy_count(&header) * header.item_size;
        char *content = memcpy(test_zeros(size, 1), text.bytes, text.size);
        zip_file_add(zip, i ? "y.npy" : "X.npy", zip_source_buffer(zip, content, size, 0), 0);
    }
    assert_int_equal(zip_close(zip), 0);
    assert_refused_under_a_cap(temporary_path("zeros.npz"));
}

RUN_TESTS(TEST_CASE(h5ad), TEST_CASE(mat), TEST_CASE(npz))
