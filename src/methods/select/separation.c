#include "methods/select/separation.h"

#include "data/class_moments.h"
#include "data/one_hot.h"
#include "pipeline/interface/selection.h"

static double variance_ratio(double between, double within)
{
    if (within > 0)
        return between / within;
    return between > 0 ? INFINITY : SCORE_OF_CONSTANT;
}

fsp_status separation_of(fsp_run *run, const fsp_data *data, separation *result)
{
    class_moments moments;
    fsp_data numbers;
    FSP_TRY(one_hot_in_form(run, data, TAKES_FLOATS | TAKES_SPARSE, &numbers));
    FSP_TRY(weighted_class_moments_of(run, &numbers, &moments));
    one_hot_fold(data_form_of(data), sum_of_two, moments.between);
    one_hot_fold(data_form_of(data), sum_of_two, moments.within);
    *result = (separation){moments.within, moments.between};
    for (size_t j = 0; j < data->features; j++)
        result->ratios[j] = variance_ratio(moments.between[j], moments.within[j]);
    return FSP_OK;
}
