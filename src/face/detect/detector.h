/* Choosing a detector, and finding faces with it. */
#pragma once

#include "face/detect/interface.h"

/* YuNet if its file and the runtime are there, or else the cascade. */
FSP_MUST_USE fsp_status detector_choose(fsp_run *run, detector_kind *kind);
/* It lives in scratch. */
FSP_MUST_USE fsp_status detector_open(fsp_run *run, detector_kind kind,
                                      const face_detector **detector);

/* Both list the most prominent face first. The second is for a picture that is known to show little
 * but one face. */
FSP_MUST_USE fsp_status detect_in_photo(fsp_run *run, const face_detector *detector,
                                        const photo_source *source, found_faces *found);
FSP_MUST_USE fsp_status detect_in_crop(fsp_run *run, const face_detector *detector,
                                       const photo_source *source, found_faces *found);

/* How likely a face is to be the photo's subject: its size, less the further it is from the centre.
 * Halfway to an edge, a face must be 1.4 times as wide to count the same. */
double face_prominence(region box, image_size photo_size);
