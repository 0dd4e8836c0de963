#include "io/tables/formats/unwrap.h"

#include "io/tables/formats/arff.h"
#include "io/tables/formats/gct.h"
#include "io/tables/formats/geo.h"
#include "io/tables/formats/orange.h"

static fsp_status unwrap(fsp_run *run, table_request *request, bool for_labels)
{
    if (arff_recognises(request))
        return arff_unwrap(run, request);
    if (geo_recognises(request))
        return geo_unwrap(run, request, for_labels);
    if (gct_recognises(request))
        return gct_unwrap(run, request);
    return orange_unwrap(run, request);
}

fsp_status unwrap_text(fsp_run *run, table_request *request)
{
    return unwrap(run, request, false);
}

fsp_status unwrap_sheet(fsp_run *run, table_request *source)
{
    FSP_TRY(unwrap(run, source, true));
    const char *sheet = source->declared.sheet;
    if (sheet) {
        source->content = sheet;
        source->size = strlen(sheet);
        source->mapped = false;
        source->declared = (declared_layout){.separator = ',', .header = true};
    }
    return FSP_OK;
}
