#include "io/tables/columns/columns.h"

#include "base/text.h"

#include <ctype.h>
#include <stdio.h>

static void free_arena(void *memory)
{
    arena_free(memory);
}

fsp_status columns_create(fsp_run *run, const char *const *names, size_t count, column_table *table)
{
    *table = (column_table){.count = count, .named = names != NULL, .doubtful = CELL_KINDS};
    TRY_SCRATCH(run, table->columns, count);
    for (size_t j = 0; j < count; j++)
        table->columns[j] = (table_column){.name = names ? names[j] : ""};
    TRY_SCRATCH_ZEROS(run, table->memory, 1);
    return arena_adopt(run, &run->scratch, table->memory, free_arena);
}

fsp_status columns_add_rows(fsp_run *run, size_t rows, value_type type, column_table *table)
{
    FSP_TRY(data_check_size(run, rows, table->count));
    table->rows = rows;
    table->width = 0;
    for (table_column *next = table->columns; next < columns_end(table); next++) {
        next->words = NULL;
        next->levels = (levels){0};
        if (is_read(next) && next->as_words)
            TRY_SCRATCH(run, next->words, rows);
        else if (is_read(next))
            next->place = table->width++;
    }
    arena_free(table->memory);
    table->reals = NULL;
    table->bytes = NULL;
    if (type == VALUES_BYTES)
        TRY_ALLOC(run, table->memory, table->bytes, rows * table->width);
    else
        TRY_ALLOC(run, table->memory, table->reals, rows * table->width);
    return FSP_OK;
}

void columns_drop_rows_without(column_table *table, const table_column *needed)
{
    char *numbers = table->bytes ? (char *)table->bytes : (char *)table->reals;
    size_t size = table->width * (table->bytes ? 1 : sizeof *table->reals), kept = 0;
    for (size_t i = 0; i < table->rows; i++) {
        if (!needed->words[i])
            continue;
        memmove(numbers + kept * size, numbers + i * size, size);
        for (size_t j = 0; j < table->count; j++)
            if (table->columns[j].words)
                table->columns[j].words[kept] = table->columns[j].words[i];
        if (table->lines)
            table->lines[kept] = table->lines[i];
        kept++;
    }
    for (size_t j = 0; j < table->count; j++)
        table->columns[j].levels = (levels){0};
    table->rows_unlabelled = table->rows - kept;
    table->rows = kept;
}

table_column *column_with_role(const column_table *table, column_role role)
{
    for (size_t j = 0; j < table->count; j++)
        if (table->columns[j].role == role)
            return &table->columns[j];
    return NULL;
}

fsp_status column_words(fsp_run *run, const column_table *table, const table_column *source,
                        const char *const **words)
{
    *words = source->words;
    if (source->as_words)
        return FSP_OK;
    const char **written, *small[UINT8_MAX + 1] = {0}; /* most are codes, and written once */
    real_text *texts;
    TRY_SCRATCH_ZEROS(run, written, table->rows);
    TRY_SCRATCH(run, texts, table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        double value = column_number(table, source, i);
        const char **text = fits_in_byte(value) ? &small[(uint8_t)value] : &written[i];
        if (!*text && !isnan(value)) {
            *texts = real_format(value);
            *text = texts++->characters;
        }
        written[i] = *text;
    }
    *words = written;
    return FSP_OK;
}

fsp_status column_levels(fsp_run *run, const column_table *table, const table_column *source,
                         levels *found)
{
    *found = source->levels;
    if (found->codes)
        return FSP_OK;
    const char *const *words;
    FSP_TRY(column_words(run, table, source, &words));
    return levels_find(run, words, table->rows, found);
}

phrase column_title(const column_table *table, const table_column *source)
{
    size_t index = (size_t)(source - table->columns);
    if (table->turned && index == 0)
        return (phrase){"the header"};
    phrase title;
    const char *name = source->name;
    snprintf(title.characters, sizeof title.characters, "%s %zu%s%s%s",
             table->turned ? "line" : "column", table->turned ? source->line : index + 1,
             *name ? " ('" : "", cell_excerpt(cell_of(name)).characters, *name ? "')" : "");
    return title;
}

phrase cell_title(const column_table *table, const table_column *source, size_t row)
{
    phrase title, of_column = column_title(table, source);
    size_t number = table->rows_before + row + 1, room = sizeof title.characters;
    if (table->turned)
        snprintf(title.characters, room, "%.128s, sample %zu", of_column.characters, number);
    else if (table->lines)
        snprintf(title.characters, room, "row %zu (line %u), %.128s", number, table->lines[row],
                 of_column.characters);
    else
        snprintf(title.characters, room, "row %zu, %.128s", number, of_column.characters);
    return title;
}

phrase column_argument(const column_table *table, const table_column *source)
{
    phrase argument;
    size_t length = 0;
    while (isalnum((unsigned char)source->name[length]) || source->name[length] == '_' ||
           (length && (source->name[length] == '.' || source->name[length] == '-')))
        length++;
    bool plain = length && length < sizeof(cell_string) && !source->name[length];
    for (const table_column *other = table->columns; plain && other < columns_end(table); other++)
        plain = other == source || strcmp(other->name, source->name) != 0;
    if (plain)
        snprintf(argument.characters, sizeof argument.characters, "%s", source->name);
    else
        snprintf(argument.characters, sizeof argument.characters, "%zu",
                 (size_t)(source - table->columns) + 1);
    return argument;
}
