#include "io/tables/formats/foreign.h"

#include "base/text.h"

#include <ctype.h>
#include <strings.h>
#include <sys/stat.h>

/* The path is always an argument of its own, never a part of a program's text. */
#define PANDAS(call)                                                                               \
    "convert it: python -c 'import sys, pandas; pandas." call ".to_csv(\"converted.csv\")' "
#define SCANPY(call)                                                                               \
    "convert it: python -c 'import sys, scanpy; scanpy." call ".write_h5ad(\"converted.h5ad\")' "
#define RSCRIPT(object) "convert it: Rscript -e 'write.csv(" object ", \"converted.csv\")' "
#define WORKBOOK                                                                                   \
    "save it as .xlsx without a password, or convert its first worksheet: python -c 'import sys, " \
    "pandas; pandas.read_excel(sys.argv[1]).to_csv(\"converted.csv\", index=False)' "
#define BYTES(text) .signature = {text, sizeof(text) - 1}

enum { LONGEST_SHOWN_PATH = 300, INSPECTED_BYTES = 1 << 16 };

typedef struct foreign_format {
    const char *name;
    const char *remedy; /* the path follows it, if it ends with a space */
    cell signature;     /* ? stands for any byte */
    size_t offset;
} foreign_format;

#define R_DATA "R data", RSCRIPT("get(load(commandArgs(TRUE))[1])")
#define R_OBJECT "an R object (.rds)", RSCRIPT("readRDS(commandArgs(TRUE))")
#define FEATHER "a Feather or Arrow file", PANDAS("read_feather(sys.argv[1])")
#define STATA "a Stata file", PANDAS("read_stata(sys.argv[1])")
#define PICKLE                                                                                     \
    "a Python pickle",                                                                             \
        "opening one runs its code, so only if you trust it, " PANDAS("read_pickle(sys.argv[1])")
#define SOFT                                                                                       \
    "a GEO SOFT file", "give the series matrix (GSE..._series_matrix.txt.gz) from the same page"

static const foreign_format signed_formats[] = {
    {"a Parquet file", PANDAS("read_parquet(sys.argv[1])"), BYTES("PAR1\x15")},
    {FEATHER, BYTES("ARROW1\0\0")},
    {FEATHER, BYTES("FEA1\0\0\0\0")},
    {"an Arrow stream",
     "convert it: python -c 'import sys, pyarrow; "
     "pyarrow.ipc.open_stream(sys.argv[1]).read_pandas().to_csv(\"converted.csv\")' ",
     BYTES("\xFF\xFF\xFF\xFF???\0\x10\0\0\0")},
    {"an ORC file", PANDAS("read_orc(sys.argv[1])"), BYTES("ORC\n\x06")},
    {R_DATA, BYTES("RDX?\nX\n")},
    {R_DATA, BYTES("RDA?\nA\n")},
    {R_OBJECT, BYTES("X\n\0\0\0")},
    {"an old Excel workbook (.xls), or one with a password", WORKBOOK, BYTES("\xD0\xCF\x11\xE0")},
    {"an SPSS file", PANDAS("read_spss(sys.argv[1])"), BYTES("$FL?@(#)")},
    {STATA, BYTES("<stata_dta>")},
    {STATA, BYTES("q\x02\x01")},
    {STATA, BYTES("r\x02\x01")},
    {STATA, BYTES("s\x02\x01")},
    {STATA, BYTES("n\x02\x01")},
    {"a SAS file", PANDAS("read_sas(sys.argv[1], format=\"sas7bdat\", encoding=\"infer\")"),
     BYTES("\xC2\xEA\x81\x60\xB3\x14\x11\xCF"), .offset = 12},
    {"a SAS transport file", PANDAS("read_sas(sys.argv[1], format=\"xport\", encoding=\"latin1\")"),
     BYTES("HEADER RECORD*******LIB")},
    {PICKLE, BYTES("\x80\x02"
                   "c")},
    {PICKLE, BYTES("\x80\x03"
                   "c")},
    {PICKLE, BYTES("\x80\x04\x95")},
    {PICKLE, BYTES("\x80\x05\x95")},
    {"an SQLite database",
     "export a table, with its name for NAME: sqlite3 -csv -header -cmd 'SELECT * FROM NAME' "
     "</dev/null >converted.csv ",
     BYTES("SQLite format 3\0")},
    {SOFT, BYTES("^DATABASE = ")},
    {SOFT, BYTES("^DATASET = ")},
    {SOFT, BYTES("^SERIES = ")},
    {SOFT, BYTES("^SAMPLE = ")},
    {SOFT, BYTES("^PLATFORM = ")},
    {"a VCF file of variants", "export its genotypes as numbers, as PLINK's --export A does",
     BYTES("##fileformat=VCF")},
    {"a PDF document", "give its table as CSV or .xlsx", BYTES("%PDF-")},
    {"a web page", "download the data file itself", BYTES("<!DOCTYPE html")},
    {"a web page", "download the data file itself", BYTES("<!doctype html")},
    {"XML", "save its table as CSV or .xlsx", BYTES("<?xml ")},
    {"a pointer to a file in Git LFS", "fetch the file with git lfs pull",
     BYTES("version https://git-lfs")},
    {"a tar archive", "unpack it: tar -xf ", BYTES("ustar\0"), .offset = 257},
    {"a tar archive", "unpack it: tar -xf ", BYTES("ustar  \0"), .offset = 257},
    {"a 7z archive", "unpack it: 7z x ", BYTES("7z\xBC\xAF\x27\x1C")},
    {"a RAR archive", "unpack it: unrar x ", BYTES("Rar!\x1A\x07")},
};

static const foreign_format compressions[] = {
    {"compressed with bzip2", "unpack it: bzip2 -dc >unpacked ", BYTES("BZh?1AY&SY")},
    {"compressed with xz", "unpack it: xz -dc >unpacked ",
     BYTES("\xFD"
           "7zXZ\0")},
    {"compressed with Zstandard", "unpack it: zstd -dc >unpacked ", BYTES("\x28\xB5\x2F\xFD")},
};

/* A pipe has no name that could be used again, and an odd one might not survive being copied. */
static bool can_be_shown(const char *path)
{
    for (const char *letter = path; *letter; letter++)
        if (iscntrl((unsigned char)*letter))
            return false;
    struct stat facts;
    return strlen(path) <= LONGEST_SHOWN_PATH && strncmp(path, "/dev/fd/", 8) != 0 &&
           stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
}

/* One word of a shell, which no program takes for an option. */
static fsp_status append_path(fsp_run *run, const char *path, text_builder *text)
{
    if (!can_be_shown(path))
        return text_append(run, text, "FILE");
    FSP_TRY(text_append(run, text, "'%s",
                        *path == '/' || isalnum((unsigned char)*path) || *path == '.' ? "" : "./"));
    for (; *path; path++)
        FSP_TRY(*path == '\'' ? text_append(run, text, "'\\''")
                              : text_append(run, text, "%c", *path));
    return text_append(run, text, "'");
}

static fsp_status refuse(fsp_run *run, const char *path, const foreign_format *format)
{
    text_builder remedy = text_in(&run->scratch);
    FSP_TRY(text_append(run, &remedy, "%s", format->remedy));
    if (remedy.characters[remedy.length - 1] == ' ')
        FSP_TRY(append_path(run, path, &remedy));
    return run_fail(run, FSP_ERROR_DATA, "this is %s, which is not read; %s", format->name,
                    remedy.characters);
}

static bool is_signed(cell content, const foreign_format *format)
{
    cell signature = format->signature;
    if (content.length < format->offset + signature.length)
        return false;
    for (size_t i = 0; i < signature.length; i++)
        if (signature.text[i] != '?' && signature.text[i] != content.text[format->offset + i])
            return false;
    return true;
}

/* R unpacks its own files, and only their names say what they hold. */
static fsp_status refuse_compressed(fsp_run *run, const char *path, const foreign_format *format)
{
    const char *ending = strrchr(path, '.');
    if (ending && (strcasecmp(ending, ".rda") == 0 || strcasecmp(ending, ".rdata") == 0))
        return refuse(run, path, &(foreign_format){.name = R_DATA});
    if (ending && strcasecmp(ending, ".rds") == 0)
        return refuse(run, path, &(foreign_format){.name = R_OBJECT});
    return refuse(run, path, format);
}

static const char *after_spaces(const char *next, const char *end)
{
    while (next < end && isspace((unsigned char)*next))
        next++;
    return next;
}

static fsp_status check_json(fsp_run *run, const char *path, cell content)
{
    const char *end = content.text + min_size(content.length, INSPECTED_BYTES);
    const char *first = after_spaces(content.text, end);
    const char *second = first < end ? after_spaces(first + 1, end) : end;
    if (second == end || !((*first == '{' && *second == '"') ||
                           (*first == '[' && (*second == '{' || *second == '['))))
        return FSP_OK;
    if (*first == '{' && (memmem(first, (size_t)(end - first), "}\n{", 3) ||
                          memmem(first, (size_t)(end - first), "}\r\n{", 4)))
        return refuse(
            run, path,
            &(foreign_format){.name = "JSON Lines", PANDAS("read_json(sys.argv[1], lines=True)")});
    return refuse(run, path, &(foreign_format){.name = "JSON", PANDAS("read_json(sys.argv[1])")});
}

fsp_status foreign_check(fsp_run *run, const char *path, cell content)
{
    for (size_t i = 0; i < COUNT_OF(signed_formats); i++)
        if (is_signed(content, &signed_formats[i]))
            return refuse(run, path, &signed_formats[i]);
    for (size_t i = 0; i < COUNT_OF(compressions); i++)
        if (is_signed(content, &compressions[i]))
            return refuse_compressed(run, path, &compressions[i]);
    return check_json(run, path, content);
}

fsp_status foreign_refuse(fsp_run *run, const char *path, foreign_kind kind)
{
    static const foreign_format containers[] = {
        [FOREIGN_ZIP] = {.name = "a zip archive", "unpack it: unzip "},
        [FOREIGN_ODS] = {.name = "an OpenDocument spreadsheet (.ods)", WORKBOOK},
        [FOREIGN_XLSB] = {.name = "a binary Excel workbook (.xlsb)", WORKBOOK},
        [FOREIGN_TENX_HDF5] = {.name = "a 10x matrix in HDF5", SCANPY("read_10x_h5(sys.argv[1])")},
        [FOREIGN_LOOM] = {.name = "a loom file", SCANPY("read_loom(sys.argv[1])")}};
    return refuse(run, path, &containers[kind]);
}
