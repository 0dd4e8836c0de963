#include "options.h"

#define INTO(type, member) .kind = VALUE_##type, .field = offsetof(arguments, member)

const option_entry option_table[OPTION_COUNT] = {
    [OPTION_OUTPUT] = {"output", "FILE", "where to write; replaced whole or not at all",
                       INTO(TEXT, output), .letter = 'o'},
    [OPTION_PIPELINE] = {"pipeline", "TEXT", "stages joined by |; see 'facespace stages'",
                         INTO(LIST, pipelines), .letter = 'p'},
    [OPTION_SPLIT] = {"split", "KIND:N", "per-class:N, holdout:N or kfold:K (default kfold:5)",
                      INTO(TEXT, split)},
    [OPTION_REPEATS] = {"repeats", "R", "draw the split R times (default 1)", INTO(COUNT, repeats),
                        .lowest = 1},
    [OPTION_TEST] = {"test", "DATA", "test on this data instead of splitting", INTO(TEXT, test)},
    [OPTION_TOP] = {"top", "N", "show the N likeliest classes", INTO(COUNT, top), .lowest = 1},
    [OPTION_INNER_FOLDS] = {"inner-folds", "K", "folds that choose among {candidates} (default 5)",
                            INTO(COUNT, search.folds), .lowest = 2},
    [OPTION_INNER_REPEATS] = {"inner-repeats", "R", "draw those folds R times (default 1)",
                              INTO(COUNT, search.repeats), .lowest = 1},
    [OPTION_SIZE] = {"size", "WxH", "resize images to this", INTO(SIZE, size)},
    [OPTION_SHAPE] = {"shape", "WxH", "a table's rows are images of this size", INTO(SIZE, shape)},
    [OPTION_EXCLUDE] = {"exclude", "GLOB", "leave out matching files and folders; may repeat",
                        INTO(LIST, exclude)},
    [OPTION_LABEL] = {"label", "COLUMN", "the label column of a table", INTO(TEXT, label)},
    [OPTION_FORMAT] = {"format", "NAME", "print tables as text (default), markdown, csv or latex",
                       INTO(TEXT, format)},
    [OPTION_JSON] = {"json", NULL, "print the result as JSON", INTO(NONE, json)},
    [OPTION_SEED] = {"seed", "N", "seed of every random choice (default 0)", INTO(SEED, seed)},
    [OPTION_THREADS] = {"threads", "N", "threads to use (default 0: every core)",
                        INTO(COUNT, threads), .lowest = 0},
    [OPTION_QUIET] = {"quiet", NULL, "no progress, summary or warnings", INTO(NONE, quiet),
                      .letter = 'q'},
    [OPTION_HELP] = {"help", NULL, "show this help", INTO(NONE, help), .letter = 'h'},
};
