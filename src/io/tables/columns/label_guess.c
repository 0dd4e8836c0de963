#include "io/tables/columns/label_guess.h"

#include "io/tables/column_names.h"
#include "io/tables/columns/types.h"

enum { MOST_LISTED = 6, ENOUGH_ROWS = 10, MOST_CODES = 30, NARROW_TABLE = 100 };

/* How strongly a column suggests that it holds the labels, weakest first. */
typedef enum claim { NO_CLAIM, WEAK_CLAIM, BY_CONTENT, BY_USUAL_NAME } claim;

static bool holds_known_class(const column_table *table, const table_column *source,
                              const data_schema *schema)
{
    enum { ROWS_TRIED = 256 };
    for (size_t i = 0; i < min_size(table->rows, ROWS_TRIED); i++)
        for (size_t k = 0; source->words[i] && k < schema->classes; k++)
            if (strcmp(source->words[i], schema->class_names[k]) == 0)
                return true;
    return false;
}

/* Numbers called y may be a coordinate, and a row called Y a chromosome. */
static claim claim_by_name(const column_table *table, const table_column *source)
{
    if (strcasecmp(source->name, "y") != 0)
        return BY_USUAL_NAME;
    if (table->turned)
        return NO_CLAIM;
    if (source->type != COLUMN_NUMBERS)
        return BY_USUAL_NAME;
    bool amid_coordinates = source > table->columns && source + 1 < columns_end(table) &&
                            strcasecmp(source[-1].name, "x") == 0;
    return column_is_whole(table, source) && !amid_coordinates ? BY_CONTENT : NO_CLAIM;
}

static claim claim_of(const column_table *table, const table_column *source,
                      const data_schema *schema)
{
    static const char *const genes[] = {"gene", "genes", "symbol", "gene_symbol", "probe", NULL};
    if (source->role != ROLE_OPEN)
        return NO_CLAIM;
    if (names_labels(source->name))
        return claim_by_name(table, source);
    bool corner = is_unnamed_first(table, source);
    if (!source->as_words || source->type == COLUMN_NUMBERS || table->turned || corner ||
        names_ids(source->name) || names_remarks(source->name) || name_among(source->name, genes))
        return NO_CLAIM;
    if (schema)
        return holds_known_class(table, source, schema) ? BY_CONTENT : NO_CLAIM;
    if (source->type == COLUMN_CATEGORY)
        return source->levels.count > 1 ? BY_CONTENT : WEAK_CLAIM;
    if (source->type != COLUMN_MIXED || 2 * source->levels.count > table->rows)
        return NO_CLAIM;
    return source->levels.count == 2 ? BY_CONTENT : WEAK_CLAIM; /* such as <=50K and >50K */
}

/* A column of words may be a feature while the labels are numeric codes, so this adds such columns
 * to the rivals. If the words come last, only a column of two codes at either end counts. Otherwise
 * one of two codes counts anywhere, and one of up to MOST_CODES at either end. */
static fsp_status add_rival_codes(fsp_run *run, const column_table *table,
                                  const table_column **rivals, size_t *count)
{
    const table_column *first = table->columns, *last = first + table->count - 1;
    while (first < last && (first->role != ROLE_OPEN || first->type == COLUMN_EMPTY ||
                            first->type == COLUMN_TEXT || first->levels.count == table->rows))
        first++;
    while (first < last && (last->role != ROLE_OPEN || last->type == COLUMN_EMPTY))
        last--;
    bool words_last = rivals[*count - 1] == last;
    for (const table_column *next = first; next <= last; next++) {
        bool at_end = next == first || next == last;
        if ((words_last && !at_end) || next->role != ROLE_OPEN || claim_of(table, next, NULL) ||
            !column_is_whole(table, next))
            continue;
        levels found;
        FSP_TRY(column_levels(run, table, next, &found));
        size_t most = min_size(at_end && !words_last ? MOST_CODES : 2, table->rows / 3);
        if (found.count >= 2 && found.count <= most)
            rivals[(*count)++] = next;
    }
    return FSP_OK;
}

static fsp_status doubt_among(fsp_run *run, const column_table *table,
                              const table_column *const *rivals, size_t count, doubts *open)
{
    text_builder text = text_in(&run->scratch);
    for (size_t i = 0; i < count; i++)
        if (i + 1 < MOST_LISTED || i + 1 == count)
            FSP_TRY(text_append(run, &text, "%s%s",
                                i == 0                ? ""
                                : i + 1 < count       ? ", "
                                : count > MOST_LISTED ? ", ... or "
                                                      : " or ",
                                column_title(table, rivals[i]).characters));
    return doubt(run, open, "%s could hold the labels; choose with --label", text.characters);
}

static fsp_status doubt_without(fsp_run *run, const column_table *table, doubts *open)
{
    if (table->turned)
        return doubt(run, open,
                     "no row is called 'label'; name the labels' row with --label, or give "
                     "--labels FILE");
    bool names_first = table->named && table->columns->as_words;
    return doubt(run, open,
                 "cannot tell which column holds the labels: none is called label, class or "
                 "target, or holds words that repeat; give its name or number with --label (the "
                 "last is %s), or give --labels FILE%s",
                 column_title(table, &table->columns[table->count - 1]).characters,
                 names_first ? ", with --samples columns if each row is a gene or the like" : "");
}

/* Labels from elsewhere replace the table's own, which would give them away as a feature. */
static void set_labels_aside(column_table *table)
{
    for (table_column *next = table->columns; next < columns_end(table); next++)
        if (names_labels(next->name) && claim_of(table, next, NULL)) {
            next->role = ROLE_IGNORED;
            next->reason = BY_NAME;
        }
}

fsp_status label_guess(fsp_run *run, const table_request *request, column_table *table,
                       doubts *open)
{
    if (request->labels) {
        set_labels_aside(table);
        return FSP_OK;
    }
    const table_column **rivals;
    TRY_SCRATCH(run, rivals, table->count + 2);
    size_t count = 0;
    claim best = WEAK_CLAIM;
    for (const table_column *next = table->columns; next < columns_end(table); next++) {
        claim own = claim_of(table, next, request->schema);
        if (own > best)
            best = own, count = 0;
        if (own == best)
            rivals[count++] = next;
    }
    bool by_name = best == BY_USUAL_NAME || (count == 1 && names_labels(rivals[0]->name));
    if (count && !by_name && !request->schema && table->rows >= ENOUGH_ROWS &&
        table->count <= NARROW_TABLE && !request->features)
        FSP_TRY(add_rival_codes(run, table, rivals, &count));
    if (count == 1) {
        table_column *label = &table->columns[rivals[0] - table->columns];
        label->role = ROLE_LABEL;
        label->reason = by_name ? BY_NAME : BY_WORDS;
    }
    if (count == 1 || request->schema)
        return FSP_OK;
    return count ? doubt_among(run, table, rivals, count, open) : doubt_without(run, table, open);
}
