/* One quick pass finds where the rows are, so that the size is known before memory is taken and
 * threads can fill their chunks of the result in place. */
#include "io/tables/csv/rows.h"

#include "base/parallel.h"
#include "base/random.h"
#include "io/tables/column_names.h"
#include "io/tables/csv/chunks.h"

#include <endian.h>
#include <stdatomic.h>

enum { KNOWN_BITS = 10, HEAD_BYTES = sizeof(uint64_t) };

/* A cell as it is written, with any quotes and spaces, and the word that it was read as. */
typedef struct known_word {
    uint64_t head; /* its first bytes, which are all that most words have */
    cell written;
    const char *word;
} known_word;

/* What a thread keeps while it reads a chunk. */
typedef struct chunk_reader {
    splitter *split;
    number_examples *examples;
    unsigned kinds; /* a bit for each kind that has an example */
    cell_store store;
    const char *end;                   /* of the chunk */
    known_word known[1 << KNOWN_BITS]; /* recent words, which later rows share */
} chunk_reader;

typedef struct reading {
    const csv_layout *layout;
    column_table *table;
    bool probes;
    csv_chunk *chunks;
    size_t chunk_count, rows;
    number_examples *examples; /* of each chunk */
    arena *memories;           /* likewise */
    size_t *streaks;           /* how many columns in a row, from each on, are numbers */
    atomic_bool *has_words;    /* a column of numbers turned out to */
    atomic_bool needs_reals, gaps;
} reading;

static bool is_numeric(const table_column *source)
{
    return is_read(source) && !source->as_words;
}

/* Whether a row may end before this column. */
static bool is_optional(const reading *job, const table_column *source)
{
    return !is_read(source) || (source->as_words && source->role != ROLE_FEATURE &&
                                (job->probes || names_remarks(source->name)));
}

static fsp_status refuse_width(fsp_run *run, const reading *job, place at, size_t cells)
{
    return run_fail(run, FSP_ERROR_DATA,
                    "row %zu (line %zu) has %zu cell%s, but the table has %zu columns; look for a "
                    "lost cell, a note, or a separator in a cell without quotes",
                    at.row + 1, at.line, cells, cells == 1 ? "" : "s", job->layout->columns);
}

/* The text up to the next separator. Where the first bytes hold one, it is found without a branch,
 * which would guess the length of most words wrong. */
static inline known_word peek_word(const chunk_reader *reader)
{
    const uint64_t ones = 0x0101010101010101;
    const splitter *split = reader->split;
    uint64_t head = 0;
    if (reader->end - split->next >= HEAD_BYTES)
        memcpy(&head, split->next, HEAD_BYTES);
    else
        memcpy(&head, split->next, (size_t)(reader->end - split->next));
    head = le64toh(head);
    uint64_t others = head ^ (unsigned char)split->separator * ones;
    uint64_t separators = (others - ones) & ~others & 0x80 * ones;
    size_t left = (size_t)(split->end - split->next), length = left;
    if (separators) {
        length = min_size(left, (size_t)__builtin_ctzll(separators) / 8);
    } else if (left > HEAD_BYTES) {
        const char *stop = memchr(split->next, split->separator, left);
        length = stop ? (size_t)(stop - split->next) : left;
    }
    if (length < HEAD_BYTES)
        head &= ((uint64_t)1 << 8 * length) - 1;
    return (known_word){head, {split->next, length}, NULL};
}

static inline known_word *slot_for(chunk_reader *reader, known_word sought)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15;
    cell written = sought.written;
    uint64_t hash = written.length > HEAD_BYTES ? hash_bytes(written.text, written.length)
                                                : sought.head * golden_ratio;
    return &reader->known[hash >> (64 - KNOWN_BITS)];
}

static fsp_status take_cell(fsp_run *run, splitter *split, place at, cell *taken)
{
    FSP_TRY(splitter_take(run, split, taken));
    return split->misquoted ? csv_refuse_quotes(run, at.line) : FSP_OK;
}

/* NULL if it is missing. No name of a row is taken for missing. */
static inline fsp_status read_word(fsp_run *run, chunk_reader *reader, place at, bool names_row,
                                   const char **word)
{
    splitter *split = reader->split;
    known_word next = peek_word(reader), *known = slot_for(reader, next);
    const char *stop = split->next + next.written.length;
    const char *after = stop < split->end ? stop + 1 : NULL;
    if (known->word && known->head == next.head && known->written.length == next.written.length &&
        (next.written.length <= HEAD_BYTES || cells_equal(known->written, next.written))) {
        split->next = after;
        *word = known->word;
        return FSP_OK;
    }
    cell source;
    FSP_TRY(take_cell(run, split, at, &source));
    bool missing = cell_is_missing(source);
    if (!missing || names_row)
        FSP_TRY(cell_keep(run, &reader->store, source, &next.word));
    if (!missing && split->next == after) /* or else that separator was between quotes */
        *known = next;
    *word = next.word;
    return FSP_OK;
}

static void read_number(reading *job, chunk_reader *reader, place at, cell source, double *value)
{
    cell_kind kind = cell_read(source, value);
    if (kind == CELL_MISSING) {
        *value = NAN;
        if (!job->gaps)
            job->gaps = true;
    } else if (!is_number(kind) || isinf(*value)) {
        *value = 0;
        job->has_words[at.column] = true;
    } else if (!(reader->kinds >> kind & 1)) {
        reader->examples->of[kind] = at;
        reader->kinds |= 1U << kind;
    }
}

/* `value` is where a number would go. */
static fsp_status read_cell(fsp_run *run, reading *job, chunk_reader *reader, place at,
                            double *value)
{
    const column_table *table = job->table;
    const table_column *target = at.column < table->count ? &table->columns[at.column] : NULL;
    if (target && !reader->split->next && !is_optional(job, target))
        return refuse_width(run, job, at, at.column);
    if (target && target->words) {
        const char **word = &target->words[at.row - table->rows_before];
        if (reader->split->next)
            return read_word(run, reader, at, target->role == ROLE_ID, word);
        *word = target->role == ROLE_ID ? "" : NULL;
        return FSP_OK;
    }
    cell source;
    FSP_TRY(take_cell(run, reader->split, at, &source));
    if (!target)
        return source.length ? refuse_width(run, job, at, at.column + 1) : FSP_OK;
    if (is_read(target))
        read_number(job, reader, at, source, value);
    return FSP_OK;
}

static fsp_status read_row(fsp_run *run, reading *job, chunk_reader *reader, place at,
                           double *values)
{
    size_t columns = job->layout->columns;
    splitter *split = reader->split;
    while (at.column < columns || split->next) {
        size_t streak = at.column < columns ? job->streaks[at.column] : 0;
        size_t count = streak ? cells_read_numbers(&split->next, split->end, split->separator,
                                                   reader->kinds, values, streak)
                              : 0;
        if (count == 0)
            FSP_TRY(read_cell(run, job, reader, at, values));
        values += count ? count : streak > 0;
        at.column += max_size(count, 1);
    }
    return FSP_OK;
}

static fsp_status read_chunk(fsp_run *run, void *shared, size_t index, size_t end)
{
    (void)end;
    reading *job = shared;
    const column_table *table = job->table;
    size_t width = table->width;
    chunk_reader reader = {.examples = &job->examples[index], .store.owner = &job->memories[index]};
    *reader.examples = (number_examples){0};
    double *buffer;
    FSP_TRY(splitter_create(run, job->layout->separator, &reader.split));
    TRY_SCRATCH(run, buffer, table->bytes ? width : 0);
    record_cursor records = job->chunks[index].records;
    reader.end = records.end;
    record source;
    for (size_t row = job->chunks[index].first_row; records_next(&records, &source); row++) {
        double *values = table->bytes ? buffer : table->reals + row * width;
        table->lines[row] = (uint32_t)source.line;
        FSP_TRY(splitter_start(run, reader.split, source));
        FSP_TRY(
            read_row(run, job, &reader, (place){table->rows_before + row, source.line, 0}, values));
        if (table->bytes &&
            (job->needs_reals || !narrow_to_bytes(values, width, table->bytes + row * width))) {
            job->needs_reals = true;
            break;
        }
    }
    return run_poll(run);
}

static fsp_status find_chunks(fsp_run *run, reading *job)
{
    /* A row too short to hold its cells must not be given memory for them. */
    size_t separators = job->table->count - 1;
    while (separators && is_optional(job, &job->table->columns[separators]))
        separators--;
    FSP_TRY(csv_find_chunks(run, job->layout->body, separators, &job->chunks, &job->chunk_count));
    const csv_chunk *last = &job->chunks[job->chunk_count - 1];
    job->rows = last->first_row + last->rows;
    if (!last->short_record.text)
        return data_check_size(run, job->rows, job->table->count);
    splitter *split;
    csv_line line;
    FSP_TRY(splitter_create(run, job->layout->separator, &split));
    FSP_TRY(csv_describe_line(run, split, last->short_record, &line));
    place at = {job->table->rows_before + job->rows, line.source.line, 0};
    return refuse_width(run, job, at, line.count);
}

static fsp_status read_chunks(fsp_run *run, reading *job)
{
    column_table *table = job->table;
    FSP_TRY(
        columns_add_rows(run, job->rows, job->needs_reals ? VALUES_REALS : VALUES_BYTES, table));
    for (size_t j = table->count; j-- > 0;)
        job->streaks[j] = is_numeric(&table->columns[j]) ? job->streaks[j + 1] + 1 : 0;
    fsp_status status = parallel_for(run, job->chunk_count, 1, read_chunk, job);
    for (size_t k = 0; k < job->chunk_count; k++)
        arena_move(&run->scratch, &job->memories[k]);
    return status;
}

/* As bytes; again as reals once a value does not fit; and again if words turned up among numbers.
 */
static fsp_status read_until_settled(fsp_run *run, reading *job)
{
    column_table *table = job->table;
    for (bool again = true; again;) {
        arena mark = run->scratch;
        fsp_status status = read_chunks(run, job);
        again = table->bytes && job->needs_reals;
        if (status != FSP_OK && !(again && status == FSP_ERROR_DATA))
            return status;
        for (size_t j = 0; j < table->count; j++)
            if (job->has_words[j] && !table->columns[j].as_words)
                again = table->columns[j].as_words = true;
        if (again)
            arena_rewind(&run->scratch, mark);
    }
    return FSP_OK;
}

/* 1.234 and 1,234 alone are trusted only beside the separator that goes with that mark. */
static cell_kind doubtful_kind(const csv_layout *layout, const number_examples *examples)
{
    if (layout->separator == ';')
        return examples->of[CELL_POINT].line ? CELL_KINDS : CELL_POINT_OR_THOUSANDS;
    return examples->of[CELL_COMMA].line ? CELL_KINDS : CELL_COMMA_OR_THOUSANDS;
}

fsp_status csv_read_rows(fsp_run *run, const csv_layout *layout, bool probes,
                         number_examples *examples, column_table *table)
{
    reading job = {.layout = layout, .table = table, .probes = probes};
    FSP_TRY(find_chunks(run, &job));
    TRY_SCRATCH(run, table->lines, job.rows);
    TRY_SCRATCH(run, job.examples, job.chunk_count);
    TRY_SCRATCH_ZEROS(run, job.memories, job.chunk_count);
    TRY_SCRATCH_ZEROS(run, job.streaks, table->count + 1);
    TRY_SCRATCH_ZEROS(run, job.has_words, table->count);
    FSP_TRY(read_until_settled(run, &job));
    for (size_t k = 0; k < job.chunk_count; k++)
        for (size_t kind = 0; kind < CELL_KINDS; kind++)
            if (!examples->of[kind].line)
                examples->of[kind] = job.examples[k].of[kind];
    table->gaps = job.gaps;
    table->doubtful = doubtful_kind(layout, examples);
    return FSP_OK;
}

fsp_status csv_find_words(fsp_run *run, const csv_layout *layout, column_table *table)
{
    enum { CELLS_TRIED = 1 << 14 };
    splitter *split;
    FSP_TRY(splitter_create(run, layout->separator, &split));
    record_cursor cursor = layout->body;
    record source;
    for (size_t cells = 0; cells < CELLS_TRIED && records_next(&cursor, &source);
         cells += table->count) {
        FSP_TRY(splitter_start(run, split, source));
        for (table_column *next = table->columns; next < columns_end(table); next++) {
            cell taken;
            double value;
            FSP_TRY(splitter_take(run, split, &taken));
            /* An empty column of numbers would keep the others from being bytes. */
            bool blank = cells == 0 && !taken.length &&
                         ((!*next->name && table->named) || names_remarks(next->name));
            next->as_words |= blank || cell_read(taken, &value) == CELL_TEXT;
        }
    }
    return FSP_OK;
}

static phrase title_at(const column_table *table, place at)
{
    uint32_t line = (uint32_t)at.line;
    column_table row = *table;
    row.rows_before = at.row;
    row.lines = &line;
    return cell_title(&row, &table->columns[at.column], 0);
}

fsp_status csv_check_decimal_marks(fsp_run *run, const csv_layout *layout,
                                   const number_examples *examples, const column_table *table)
{
    const place *of = examples->of;
    place point = of[CELL_POINT].line ? of[CELL_POINT] : of[CELL_POINT_OR_THOUSANDS];
    place comma = of[CELL_COMMA].line ? of[CELL_COMMA] : of[CELL_COMMA_OR_THOUSANDS];
    if (point.line && comma.line)
        return run_fail(run, FSP_ERROR_DATA,
                        "%s has a number with a point, and %s one with a comma; save the table "
                        "with one decimal mark and no thousands separator",
                        title_at(table, point).characters, title_at(table, comma).characters);
    cell_kind doubtful = doubtful_kind(layout, examples);
    if (doubtful != CELL_KINDS && of[doubtful].line)
        return run_fail(run, FSP_ERROR_DATA,
                        "%s: the mark before the last three digits could set off decimals or "
                        "thousands; save the table with commas between cells, decimal points and "
                        "no thousands separator",
                        title_at(table, of[doubtful]).characters);
    return FSP_OK;
}
