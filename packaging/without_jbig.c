/* Debian's libtiff links libjbig, for a rare compression of black-and-white scans. That library is
 * under the GPL, so a wheel carries this one in its place, and refuses such a TIFF file. */
#include <stdlib.h>

int jbg_dec_in(void);
const char *jbg_strerror(void);

/* Zero would be success. */
int jbg_dec_in(void)
{
    return -1;
}

const char *jbg_strerror(void)
{
    return "this build does not read JBIG";
}

#define DEFINE(name, body)                                                                         \
    void name(void);                                                                               \
    void name(void)                                                                                \
    {                                                                                              \
        body;                                                                                      \
    }

/* libtiff calls these before and after it tries to decode. */
DEFINE(jbg_dec_init, (void)0)
DEFINE(jbg_newlen, (void)0)
DEFINE(jbg_dec_free, (void)0)

/* It calls these only once decoding has succeeded, or to write a file, which facespace never does.
 */
DEFINE(jbg_dec_getimage, abort())
DEFINE(jbg_dec_getsize, abort())
DEFINE(jbg_enc_init, abort())
DEFINE(jbg_enc_out, abort())
DEFINE(jbg_enc_free, abort())
