/* The searches by chance. Both change a subset by adding, removing or exchanging a feature.
 *
 * Annealing makes `budget` such moves, and accepts a loss of accuracy with chance exp(-loss / T),
 * while T falls geometrically. The genetic search breeds each generation from the winners of pairs
 * in the last, by uniform crossover and one move, and carries the best subset over. */
#include "base/random.h"
#include "methods/select/wrapper_search.h"

#include <math.h>
#include <string.h>

enum { LARGEST_START = 32, POPULATION = 32, STALE_GENERATIONS = 25 };
static const double first_temperature = 0.03, last_temperature = 0.0003;
/* In accuracy. Without it, annealing would drift among equally good subsets and not shrink them. */
static const double price_of_feature = 0.001;

/* A subset in the making. */
typedef struct draft {
    int32_t *features;
    size_t size;
    ledger *book;
    random_stream random;
} draft;

static fsp_status draft_new(fsp_run *run, ledger *book, draft *made)
{
    *made = (draft){.book = book, .random = {seed_mix(run->seed, 0)}};
    TRY_SCRATCH(run, made->features, 2 * book->most); /* room for two parents' features */
    return FSP_OK;
}

static void add_any(draft *set)
{
    size_t feature = random_below(&set->random, set->book->data->features - set->size);
    for (size_t i = 0; i < set->size && (size_t)set->features[i] <= feature; i++)
        feature++;
    set->size = features_toggle(set->features, set->size, (int32_t)feature);
}

static void remove_any(draft *set)
{
    int32_t feature = set->features[random_below(&set->random, set->size)];
    set->size = features_toggle(set->features, set->size, feature);
}

static void draw_afresh(draft *set)
{
    size_t size = 1 + random_below(&set->random, min_size(set->book->most, LARGEST_START));
    for (set->size = 0; set->size < size;)
        add_any(set);
}

/* A move past either bound on the size becomes an exchange. */
static void move(draft *set)
{
    enum { ADD, REMOVE, EXCHANGE, KINDS };
    size_t kind = random_below(&set->random, KINDS);
    if (set->size && (kind != ADD || set->size == set->book->most))
        remove_any(set);
    if (kind != REMOVE || !set->size)
        add_any(set);
}

static fsp_status enter(fsp_run *run, const draft *set, const subset **entry)
{
    return ledger_enter(run, set->book, set->features, set->size, entry);
}

static double worth(const subset *set)
{
    return set->accuracy - price_of_feature * (double)set->size;
}

fsp_status search_annealing(fsp_run *run, ledger *book)
{
    draft set;
    const subset *current, *next;
    FSP_TRY(draft_new(run, book, &set));
    draw_afresh(&set);
    FSP_TRY(enter(run, &set, &current));
    FSP_TRY(ledger_score(run, book));
    for (size_t moves = 1; moves < book->budget; moves++) {
        set.size = current->size;
        memcpy(set.features, current->features, set.size * sizeof *set.features);
        move(&set);
        FSP_TRY(enter(run, &set, &next));
        FSP_TRY(ledger_score(run, book));
        double temperature = first_temperature * pow(last_temperature / first_temperature,
                                                     (double)moves / (double)book->budget);
        if (random_uniform(&set.random) < exp((worth(next) - worth(current)) / temperature))
            current = next;
    }
    return FSP_OK;
}

static const subset *pick_parent(const subset *const *population, random_stream *random)
{
    const subset *one = population[random_below(random, POPULATION)];
    const subset *other = population[random_below(random, POPULATION)];
    return subset_beats(one, other) ? one : other;
}

/* The child has what its parents share, and each of their other features with even odds. */
static void cross(const subset *mother, const subset *father, draft *child)
{
    child->size = 0;
    for (size_t i = 0; i < mother->size; i++)
        if (subset_has(father, mother->features[i]) || random_below(&child->random, 2))
            child->features[child->size++] = mother->features[i];
    for (size_t i = 0; i < father->size; i++)
        if (!subset_has(mother, father->features[i]) && random_below(&child->random, 2))
            child->size = features_toggle(child->features, child->size, father->features[i]);
    while (child->size > child->book->most)
        remove_any(child);
}

static fsp_status breed(fsp_run *run, draft *child, const subset **population)
{
    const subset *parents[POPULATION];
    memcpy(parents, population, sizeof parents);
    population[0] = child->book->best;
    for (size_t i = 1; i < POPULATION; i++) {
        const subset *mother = pick_parent(parents, &child->random);
        cross(mother, pick_parent(parents, &child->random), child);
        move(child);
        FSP_TRY(enter(run, child, &population[i]));
    }
    return ledger_score(run, child->book);
}

fsp_status search_genetic(fsp_run *run, ledger *book)
{
    draft set;
    const subset *population[POPULATION];
    FSP_TRY(draft_new(run, book, &set));
    for (size_t i = 0; i < POPULATION; i++) {
        draw_afresh(&set);
        FSP_TRY(enter(run, &set, &population[i]));
    }
    FSP_TRY(ledger_score(run, book));
    for (size_t stale = 0; stale < STALE_GENERATIONS && !book->cut_short;) {
        const subset *record = book->best;
        FSP_TRY(breed(run, &set, population));
        stale = book->best == record ? stale + 1 : 0;
    }
    return FSP_OK;
}
