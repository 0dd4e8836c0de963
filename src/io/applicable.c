#include "io/applicable.h"

enum {
    FOLDER = 1 << INPUT_FOLDER,
    LIST = 1 << INPUT_PATH_LIST,
    WORKBOOK = 1 << INPUT_WORKBOOK,
    MARKET = 1 << INPUT_MARKET,
    FRAME = 1 << INPUT_FRAME,
    SHEET = 1 << INPUT_KINDS, /* a file of labels, beside a table of any kind */
    IMAGES = FOLDER | LIST | 1 << INPUT_PHOTOS,
    CELLS = 1 << INPUT_TEXT | WORKBOOK,
    COLUMNS = CELLS | FRAME | 1 << INPUT_ARRAYS | 1 << INPUT_H5AD,
    TABLES = COLUMNS | 1 << INPUT_LIBSVM | MARKET
};

static const char *const kind_names[INPUT_KINDS] = {[INPUT_FOLDER] = "a folder of images",
                                                    [INPUT_PATH_LIST] = "a list of images",
                                                    [INPUT_PHOTOS] = "photos",
                                                    [INPUT_TEXT] = "a text table",
                                                    [INPUT_WORKBOOK] = "a workbook",
                                                    [INPUT_ARRAYS] = "a MATLAB or NumPy file",
                                                    [INPUT_H5AD] = "an AnnData file",
                                                    [INPUT_LIBSVM] = "LIBSVM text",
                                                    [INPUT_MARKET] = "a Matrix Market file",
                                                    [INPUT_FRAME] = "a data frame"};

fsp_status check_applicable(fsp_run *run, const fsp_load_options *options, input_kind kind)
{
    const struct {
        const char *name;
        bool given;
        unsigned kinds;
        const char *purpose;
    } rules[] = {
        {"exclude", options->exclude_count, IMAGES,
         "leaves out image files; --ignore leaves out a column"},
        {"label-pattern", options->label_pattern, IMAGES & ~LIST,
         "reads the names of image files; for a table or a list, give --label"},
        {"detect", options->detect == FSP_DETECT_ALWAYS, IMAGES, "looks for faces in photos"},
        {"shape", options->shape_width, TABLES,
         "takes a table's rows for images; --size resizes images"},
        {"label", options->label, COLUMNS | LIST | SHEET, "names a column"},
        {"labels", options->labels, TABLES & ~FRAME, "gives the labels of a table in a file"},
        {"group", options->group, COLUMNS | SHEET,
         "names a column; for groups from names, give --group-pattern"},
        {"weight", options->weight, COLUMNS | SHEET, "names a column"},
        {"ignore", options->ignore_count, COLUMNS | MARKET | SHEET,
         "leaves out a column; --exclude leaves out image files"},
        {"keep", options->keep_count, COLUMNS | MARKET | SHEET, "names a column"},
        {"id", options->id_count, CELLS | FRAME | SHEET,
         "names a column of a text table, workbook or sample sheet"},
        {"samples", options->samples, CELLS | MARKET,
         "is for text tables, workbooks and Matrix Market files"},
        {"header", options->header, CELLS, "is for text tables and workbooks"},
        {"encoding", options->encoding, 1 << INPUT_TEXT | 1 << INPUT_LIBSVM | MARKET | LIST | SHEET,
         "is for text files"},
        {"worksheet", options->worksheet, WORKBOOK, "is for .xlsx files"},
        {"labelled-only", options->labelled_only, COLUMNS | SHEET,
         "is for tables whose labels may have gaps"},
    };
    unsigned present = 1U << kind | (options->labels && 1U << kind & TABLES ? SHEET : 0);
    for (size_t i = 0; i < COUNT_OF(rules) && !options->reused; i++)
        if (rules[i].given && !(rules[i].kinds & present))
            return run_fail(run, FSP_ERROR_USAGE, "--%s does not apply to %s: it %s", rules[i].name,
                            kind_names[kind], rules[i].purpose);
    return FSP_OK;
}
