/* Input past a limit is refused with a message, before memory is taken for it. Images and models
 * are read from files; only frames and tables may come through a pipe. */
#pragma once

/* docs/limits.md is written from the sections below, so keep each comment to one line. */

/* ---- Data ---- */

/* Rows of a data set or a sample sheet */
#define LIMIT_ROWS 100000000U
/* Features */
#define LIMIT_FEATURES 10000000U
/* Stored values in a data set, in a .csv or .npy that is written, or in one array of a model */
#define LIMIT_VALUES 8000000000U
/* The size of a value, which methods must be able to square and sum */
#define LIMIT_MAGNITUDE 1e100
/* Classes, or people in a gallery */
#define LIMIT_CLASSES 1000000U
/* Levels of a category in a table */
#define LIMIT_LEVELS 1000U

/* ---- Files of tables ---- */

/* Bytes of a gzip file, pipe or workbook, unpacked */
#define LIMIT_UNPACKED_BYTES 8000000000U
/* Bytes in one line of a gzip file or pipe */
#define LIMIT_LINE_BYTES (32 * LIMIT_FEATURES)
/* Variables in a .mat or .npz file */
#define LIMIT_VARIABLES 4096
/* Characters of a string in a NumPy array */
#define LIMIT_NUMPY_STRING 65536
/* Columns of `obs` or `var` in an .h5ad file */
#define LIMIT_HDF5_MEMBERS 4096
/* Bytes of text in one such column */
#define LIMIT_HDF5_TEXT_BYTES 500000000U
/* Rows times attributes of sparse ARFF; LIBSVM text has no such limit */
#define LIMIT_SPARSE_ARFF_CELLS 100000000
/* Fields that describe the samples of a GEO or GCT file */
#define LIMIT_SAMPLE_FIELDS 1000
/* Cells in those fields of a GEO file */
#define LIMIT_GEO_SHEET_CELLS 10000000
/* Bytes in the three header lines of Orange's .tab */
#define LIMIT_ORANGE_HEADER_BYTES 16000000

/* ---- Workbooks ---- */

/* Worksheets */
#define LIMIT_WORKSHEETS 4096
/* Bytes in a cell */
#define LIMIT_CELL_BYTES 4000000
/* Bytes that any workbook may unpack to */
#define LIMIT_SMALL_WORKBOOK_BYTES 32000000
/* Beyond that, unpacked bytes for each byte of the file; real workbooks have 5 to 30 */
#define LIMIT_WORKBOOK_GROWTH 200
/* Cells that any worksheet's range may span, gaps included */
#define LIMIT_SMALL_RANGE_CELLS 10000000
/* Beyond that, cells of the range for each value; more come of a stray cell */
#define LIMIT_RANGE_CELLS_PER_VALUE 100

/* ---- Images and faces ---- */

/* Pixels in one image file */
#define LIMIT_PIXELS 250000000U
/* Bytes in one image file */
#define LIMIT_IMAGE_BYTES (8 * LIMIT_PIXELS)
/* Bytes in one frame of a stream */
#define LIMIT_FRAME_BYTES 200000000U
/* Windows of one image that the cascade takes for a face, at about 60 a face */
#define LIMIT_FACE_WINDOWS 200000
/* Pairs of photos to compare */
#define LIMIT_PAIRS 1000000
/* Faces to cluster */
#define LIMIT_CLUSTERED_FACES 500000

/* ---- Pipelines and experiments ---- */

/* Stages in a pipeline */
#define LIMIT_STAGES 64U
/* Depth of brackets in a pipeline */
#define LIMIT_NESTING 8U
/* Combinations of candidates in a pipeline */
#define LIMIT_CANDIDATES 10000U
/* Folds times repeats */
#define LIMIT_TRIALS 100000U
/* Classes for `svm` */
#define LIMIT_SVM_CLASSES 4096
/* The smaller of samples and features in an eigendecomposition, as LAPACK counts in 32 bits */
#define LIMIT_DECOMPOSITION 32000U
/* Bytes of a model's manifest, which holds its names */
#define LIMIT_MANIFEST_BYTES 500000000U
/* Bytes of an experiment's file */
#define LIMIT_EXPERIMENT_BYTES 1000000
/* Items in one list of an experiment */
#define LIMIT_EXPERIMENT_ITEMS 1000
