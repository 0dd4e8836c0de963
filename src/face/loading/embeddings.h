/* From faces to a network's vectors. */
#pragma once

#include "face/detect/detector.h"
#include "face/embed/embedder.h"
#include "io/folders/listing.h"

/* What the steps of a photo work with. An embedder needs landmarks, so it comes with YuNet. */
typedef struct face_tools {
    const face_detector *detector; /* NULL if none is needed or to be had */
    const embedder *embedder;      /* NULL if no embeddings are made */
} face_tools;

/* Whether fsp_load_options.embedder asks for none. */
bool embedder_is_declined(const char *choice);

/* Both set the tools in scratch if there is to be an embedder, and else zero them. `choice` is as
 * in fsp_load_options, and `identity` is a model's, or NULL. */
FSP_MUST_USE fsp_status tools_for_training(fsp_run *run, const char *choice, face_tools *tools);
FSP_MUST_USE fsp_status tools_for_network(fsp_run *run, const char *identity, const char *choice,
                                          face_tools *tools);

static inline size_t embedding_size(face_tools tools)
{
    return tools.embedder ? tools.embedder->dimensions : 0;
}

/* The vector of the face with these landmarks. The image is in colour. */
FSP_MUST_USE fsp_status embed_face(fsp_run *run, const embedder *chosen, const raster *image,
                                   const landmarks *marks, float *vector);
/* The vector of a picture that is a face, even if the detector does not see one. */
FSP_MUST_USE fsp_status embed_crop(fsp_run *run, face_tools tools, const photo_source *crop,
                                   float *vector);

/* Gives the rows zeroed embeddings, in the data's memory. Its photo_facts must be set. */
FSP_MUST_USE fsp_status embeddings_add(fsp_run *run, const embedder *chosen, fsp_data *data,
                                       float **values);
/* Does that and takes each row for a crop: its file in the listing, or without one its own pixels.
 * Does nothing without an embedder. */
FSP_MUST_USE fsp_status embed_rows(fsp_run *run, face_tools tools, const file_listing *listing,
                                   fsp_data *data);

/* Both give a view of the data, in scratch, in which images that came without embeddings have those
 * of their pixels: for training as far as they are used, or of the network that a model names. */
FSP_MUST_USE fsp_status embeddings_for_training(fsp_run *run, embedding_use use,
                                                const fsp_data **data);
FSP_MUST_USE fsp_status embeddings_for_model(fsp_run *run, const fsp_model *model,
                                             const fsp_data **data);
