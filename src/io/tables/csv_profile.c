#include "io/tables/csv_profile.h"

#include "io/tables/labels.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

static bool is_word(cell source, bool may_start_with_digits)
{
    bool digits = false;
    for (size_t i = 0; i < source.length; i++) {
        unsigned char c = (unsigned char)source.text[i];
        if (isalpha(c))
            return !digits || may_start_with_digits;
        digits |= isdigit(c) != 0;
    }
    return !digits;
}

static profile survey_values(const csv_layout *layout, size_t column)
{
    size_t numbers = 0, texts = 0, rises = 0, steps = 0;
    profile found = {.empty = true, .worded = true};
    double value, last = NAN;
    for (size_t i = 0; i < layout->sampled; i++) {
        cell source = cell_at(&layout->sample[i], column);
        cell_kind kind = cell_read(source, &value);
        found.empty &= source.length == 0;
        if (kind == CELL_TEXT) {
            texts++;
            found.worded &= is_word(source, column == 0);
        } else if (is_number(kind)) {
            numbers++;
            found.fractions |= value != floor(value);
            rises += value > last;
            steps += value == last + 1;
            last = value;
        }
    }
    found.text = texts > numbers;
    found.rising = !found.fractions && numbers == layout->sampled && rises + 1 == numbers;
    found.counting = found.rising && steps == rises;
    return found;
}

bool csv_repeats(const csv_layout *layout, size_t column, size_t allowed)
{
    size_t count = 0;
    for (size_t i = 0; i < layout->sampled && count <= allowed; i++) {
        cell sought = cell_at(&layout->sample[i], column);
        size_t k = 0;
        while (!cells_equal(cell_at(&layout->sample[k], column), sought))
            k++;
        count += k < i;
    }
    return count > allowed;
}

static bool holds_known_classes(const csv_layout *layout, const data_schema *schema, size_t column)
{
    for (size_t i = 0; schema && i < layout->sampled; i++)
        for (size_t k = 0; k < schema->classes; k++)
            if (cells_equal(cell_at(&layout->sample[i], column), cell_of(schema->class_names[k])))
                return true;
    return false;
}

static bool is_id(const csv_layout *layout, const data_schema *schema, size_t column, profile seen)
{
    /* Ordinary words, so they count only above values that all differ. */
    static const char *const hints[] = {
        "index", "idx",    "row",    "rowname", "rownames", "row.names", "no",   "no.",
        "nr",    "number", "#",      "sample",  "name",     "subject",   "case", "patient",
        "key",   "serial", "record", "file",    "filename", "path",      "obs",  NULL};
    const char *name = column_name(layout, column);
    if (names_ids(name) || (layout->names && column == 0 && !*name && !seen.fractions))
        return true;
    bool hinted = name_among(name, hints) && !seen.fractions;
    return (hinted || (seen.text && seen.worded)) && !csv_repeats(layout, column, 0) &&
           !(seen.text && holds_known_classes(layout, schema, column));
}

static bool is_remark(const csv_layout *layout, size_t column, profile seen)
{
    static const char *const usual[] = {"note",    "notes",    "remark",      "remarks",
                                        "comment", "comments", "description", NULL};
    return (seen.text || seen.empty) && name_among(column_name(layout, column), usual);
}

static int claim_to_labels(const csv_layout *layout, const data_schema *schema, size_t column,
                           profile seen)
{
    const char *name = column_name(layout, column);
    if (strcasecmp(name, "y") != 0 ? names_labels(name) : seen.text)
        return 4;
    if (!seen.text) {
        bool amid_coordinates = column && column + 1 < layout->columns &&
                                strcasecmp(column_name(layout, column - 1), "x") == 0;
        return names_labels(name) && !seen.fractions && !amid_coordinates ? 2 : 0;
    }
    if (seen.id || seen.remark)
        return 0;
    if (schema)
        return holds_known_classes(layout, schema, column) ? 3 : 0;
    return seen.worded ? 3 : csv_repeats(layout, column, layout->sampled / 3);
}

profile csv_profile(const csv_layout *layout, const data_schema *schema, size_t column)
{
    profile seen = survey_values(layout, column);
    seen.id = is_id(layout, schema, column, seen);
    seen.remark = is_remark(layout, column, seen);
    seen.claim = claim_to_labels(layout, schema, column, seen);
    return seen;
}
