/* Listing and downloading the pretrained networks. */
#include "base/document.h"
#include "face/networks/fetch.h"
#include "face/networks/runtime.h"
#include "face/networks/store.h"

static fsp_status add_network(fsp_run *run, const network_file *file, json_t *list)
{
    static const char *const states[] = {
        [NETWORK_MISSING] = "missing", [NETWORK_DAMAGED] = "damaged", [NETWORK_READY] = "ready"};
    network_state state;
    FSP_TRY(store_state(run, file, &state));
    return document_append(run, list,
                           json_pack("{ss ss ss ss ss ss sI}", "name", file->name, "state",
                                     states[state], "purpose", file->purpose, "licence",
                                     file->licence, "address", file->address, "sha256",
                                     file->sha256, "size", (json_int_t)file->size));
}

static fsp_status describe(fsp_run *run, char **json)
{
    const char *folder;
    FSP_TRY(store_folder(run, &folder));
    json_t *document = json_pack("{ss?}", "folder", folder), *list;
    FSP_TRY(document_own(run, document));
    FSP_TRY(document_add_list(run, document, "networks", &list));
    for (size_t i = 0; i < NETWORK_COUNT; i++)
        FSP_TRY(add_network(run, &network_files[i], list));
    bool found = runtime_load(run) == FSP_OK;
    FSP_TRY(document_set(
        run, document, "runtime",
        json_pack("{sb ss?}", "found", found, "problem", found ? NULL : run->message)));
    return document_text(run, document, json);
}

fsp_status fsp_networks_describe(fsp_context *context, char **json)
{
    fsp_run run = run_begin(context, "describing");
    *json = NULL;
    return run_end(&run, describe(&run, json));
}

fsp_status fsp_networks_get(fsp_context *context)
{
    fsp_run run = run_begin(context, "downloading");
    return run_end(&run, networks_fetch(&run));
}
