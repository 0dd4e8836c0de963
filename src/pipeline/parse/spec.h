/* A parsed pipeline. Each slot lists the steps that may stand at one position, and a candidate is
 * one choice from every slot. */
#pragma once

#include "pipeline/interface/stage.h"

/* The stages that a pipeline may name, ending with NULL. */
typedef const fsp_stage *const *stage_list;

/* A stage with a value for each parameter. */
typedef struct step {
    const fsp_stage *stage;
    stage_list registry; /* in which its members' stages are found */
    const void *params;
    const char *text;           /* with every default written out: equal texts do equal work */
    const char *brief;          /* with only the parameters that the user gave */
    const char *const *members; /* the texts of its sub-pipelines, which have no candidates left */
    size_t member_count;
    bool tries_members; /* its stage cross-validates them, or one within its brackets does */
    embedding_use embedding_use; /* the greatest of its own and its members' */
    bool takes_missing; /* it fills missing values in, or leaves that to members that all do */
} step;

typedef struct spec_slot {
    const step *steps;
    size_t count;
} spec_slot;

struct fsp_spec {
    const char *text; /* as the user wrote it */
    stage_list registry;
    const spec_slot *slots;
    size_t length;
    size_t candidates; /* the product of the slots' counts */
    arena memory;
};

/* A pipeline with no choice left. */
typedef struct step_list {
    const step **steps;
    size_t length;
} step_list;

/* Parses into `owner`, leaving spec->memory empty. */
FSP_MUST_USE fsp_status spec_parse(fsp_run *run, stage_list registry, arena *owner,
                                   const char *text, fsp_spec *spec);
bool spec_classifies(const fsp_spec *spec);
/* The greatest of any candidate. */
embedding_use spec_embedding_use(const fsp_spec *spec);

/* Candidates are numbered as they are written: the last slot varies fastest. In scratch. */
FSP_MUST_USE fsp_status spec_candidate(fsp_run *run, const fsp_spec *spec, size_t candidate,
                                       step_list *result);
FSP_MUST_USE fsp_status step_list_text(fsp_run *run, arena *owner, step_list steps, bool brief,
                                       const char **text);
