#include "help.h"

#include "options.h"
#include "terminal/table.h"

#include <stdio.h>

void help_overview(void)
{
    puts("facespace: face recognition and supervised dimensionality reduction\n\n"
         "Usage: facespace COMMAND [ARGUMENT]... [OPTION]...\n\n"
         "Commands:");
    table list = {.layout = "ll", .indent = 2};
    for (const command *const *one = commands; *one; one++) {
        table_cell(&list, "%s", (*one)->name);
        table_cell(&list, "%s", (*one)->summary);
    }
    table_finish(&list);
    puts("\nExamples:\n"
         "  facespace train photos/ -o people.fsp     (a subfolder of images per person)\n"
         "  facespace predict people.fsp new.jpg\n"
         "  facespace evaluate genes.csv -p 'standardize | lda | knn(k={1,3,5})'\n\n"
         "'facespace COMMAND --help' describes a command; 'facespace --version' the build.");
}

static void list_options(uint64_t options)
{
    table list = {.layout = "rll", .indent = 2};
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        const option_entry *entry = &option_table[id];
        if (!(options & OPTION_BIT(id)))
            continue;
        table_cell(&list, "%s", entry->letter ? (char[]){'-', entry->letter, 0} : "");
        table_cell(&list, "--%s %s", entry->name, entry->value ? entry->value : "");
        table_cell(&list, "%s", entry->help);
    }
    table_finish(&list);
}

void help_command(const command *chosen)
{
    printf("Usage: facespace %s %s\n\n%s.\n%s\n\nOptions:\n", chosen->name, chosen->synopsis,
           chosen->summary, chosen->details);
    list_options(chosen->takes);
    printf("\nExamples:\n%s\n", chosen->examples);
}

void help_version(void)
{
    printf("facespace %s\nBLAS: %s\nSIMD: %s\n", fsp_version(), fsp_blas_description(),
           fsp_simd_level());
}
