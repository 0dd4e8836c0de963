/* The searches by chance. Both change a subset by adding, removing or exchanging a feature.
 *
 * Annealing makes `budget` such moves, and accepts a loss of merit with chance exp(-loss / T),
 * while T falls geometrically. The genetic search breeds each generation from the winners of pairs
 * in the last, by uniform crossover and one move, and carries the best subset over. */
#include "base/random.h"
#include "methods/select/wrapper_search.h"

#include <math.h>
#include <string.h>

enum { LARGEST_START = 32, POPULATION = 32, STALE_GENERATIONS = 25 };
static const double first_temperature = 0.03, last_temperature = 0.0003;
/* In merit. Without it, annealing would drift among equally good subsets and not shrink them. */
static const double price_of_feature = 0.001;

/* A subset in the making. */
typedef struct candidate {
    int32_t *features;
    size_t size;
    subset_cache *cache;
    random_stream random;
} candidate;

static fsp_status candidate_new(fsp_run *run, subset_cache *cache, candidate *made)
{
    *made = (candidate){.cache = cache, .random = {seed_mix(run->seed, 0)}};
    TRY_SCRATCH(run, made->features, 2 * cache->most); /* room for two parents' features */
    return FSP_OK;
}

static void add_any(candidate *set)
{
    size_t feature = random_below(&set->random, set->cache->data->features - set->size);
    for (size_t i = 0; i < set->size && (size_t)set->features[i] <= feature; i++)
        feature++;
    set->size = features_toggle(set->features, set->size, (int32_t)feature);
}

static void remove_any(candidate *set)
{
    int32_t feature = set->features[random_below(&set->random, set->size)];
    set->size = features_toggle(set->features, set->size, feature);
}

static void draw_afresh(candidate *set)
{
    size_t size = 1 + random_below(&set->random, min_size(set->cache->most, LARGEST_START));
    for (set->size = 0; set->size < size;)
        add_any(set);
}

/* A move past either bound on the size becomes an exchange. */
static void move(candidate *set)
{
    enum { ADD, REMOVE, EXCHANGE, KINDS };
    size_t kind = random_below(&set->random, KINDS);
    if (set->size && (kind != ADD || set->size == set->cache->most))
        remove_any(set);
    if (kind != REMOVE || !set->size)
        add_any(set);
}

static fsp_status enter(fsp_run *run, const candidate *set, const subset **entry)
{
    return cache_enter(run, set->cache, set->features, set->size, entry);
}

static double worth(const subset *set)
{
    return set->merit - price_of_feature * (double)set->size;
}

fsp_status search_annealing(fsp_run *run, subset_cache *cache)
{
    candidate set;
    const subset *current, *next;
    FSP_TRY(candidate_new(run, cache, &set));
    draw_afresh(&set);
    FSP_TRY(enter(run, &set, &current));
    FSP_TRY(cache_score(run, cache));
    for (size_t moves = 1; moves < cache->budget; moves++) {
        set.size = current->size;
        memcpy(set.features, current->features, set.size * sizeof *set.features);
        move(&set);
        FSP_TRY(enter(run, &set, &next));
        FSP_TRY(cache_score(run, cache));
        double temperature = first_temperature * pow(last_temperature / first_temperature,
                                                     (double)moves / (double)cache->budget);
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
static void cross(const subset *mother, const subset *father, candidate *child)
{
    child->size = 0;
    for (size_t i = 0; i < mother->size; i++)
        if (subset_has(father, mother->features[i]) || random_below(&child->random, 2))
            child->features[child->size++] = mother->features[i];
    for (size_t i = 0; i < father->size; i++)
        if (!subset_has(mother, father->features[i]) && random_below(&child->random, 2))
            child->size = features_toggle(child->features, child->size, father->features[i]);
    while (child->size > child->cache->most)
        remove_any(child);
}

static fsp_status breed(fsp_run *run, candidate *child, const subset **population)
{
    const subset *parents[POPULATION];
    memcpy(parents, population, sizeof parents);
    population[0] = child->cache->best;
    for (size_t i = 1; i < POPULATION; i++) {
        const subset *mother = pick_parent(parents, &child->random);
        cross(mother, pick_parent(parents, &child->random), child);
        move(child);
        FSP_TRY(enter(run, child, &population[i]));
    }
    return cache_score(run, child->cache);
}

fsp_status search_genetic(fsp_run *run, subset_cache *cache)
{
    candidate set;
    const subset *population[POPULATION];
    FSP_TRY(candidate_new(run, cache, &set));
    for (size_t i = 0; i < POPULATION; i++) {
        draw_afresh(&set);
        FSP_TRY(enter(run, &set, &population[i]));
    }
    FSP_TRY(cache_score(run, cache));
    for (size_t stale = 0; stale < STALE_GENERATIONS && !cache->cut_short;) {
        const subset *record = cache->best;
        FSP_TRY(breed(run, &set, population));
        stale = cache->best == record ? stale + 1 : 0;
    }
    return FSP_OK;
}
