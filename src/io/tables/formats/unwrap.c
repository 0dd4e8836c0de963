#include "io/tables/formats/unwrap.h"

#include "io/tables/formats/arff.h"
#include "io/tables/formats/foreign.h"
#include "io/tables/formats/gct.h"
#include "io/tables/formats/geo.h"
#include "io/tables/formats/orange.h"
#include "io/tables/formats/xlsx/xlsx.h"

static bool has_array(const package *archive)
{
    const char *first = zip_get_name(archive->zip, 0, 0);
    const char *ending = first ? strrchr(first, '.') : NULL;
    return ending && strcmp(ending, ".npy") == 0;
}

/* An .npz file, or a damaged archive, is left to NumPy's reader. */
static fsp_status unwrap_archive(fsp_run *run, table_request *request, bool for_labels)
{
    const char *worksheet = request->options ? request->options->worksheet : NULL;
    package archive;
    FSP_TRY(package_open(run, (cell){request->content, request->size}, &archive));
    if (!archive.zip || has_array(&archive))
        return FSP_OK;
    if (package_has(&archive, "xl/workbook.bin"))
        return foreign_refuse(run, request->path, FOREIGN_XLSB);
    if (package_has(&archive, "_rels/.rels"))
        return xlsx_unwrap(run, archive, worksheet, for_labels, request);
    bool is_ods = package_has(&archive, "mimetype") && package_has(&archive, "content.xml");
    return foreign_refuse(run, request->path, is_ods ? FOREIGN_ODS : FOREIGN_ZIP);
}

static fsp_status unwrap(fsp_run *run, table_request *request, bool for_labels)
{
    if (starts_with(request, "PK\3\4"))
        return unwrap_archive(run, request, for_labels);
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
