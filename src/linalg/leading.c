#include "linalg/leading.h"

size_t eigen_request_count(eigen_request request, const double *values, size_t available)
{
    size_t count = 0;
    for (double sum = 0; count < available && (count < request.count || sum < request.sum);)
        sum += values[count++];
    return count;
}

fsp_status leading_eigen(fsp_run *run, matrix a, eigen_request request, eigenpairs *pairs)
{
    TRY_SCRATCH(run, pairs->values, a.rows);
    FSP_TRY(symmetric_eigen(run, a, pairs->values));
    pairs->vectors = matrix_rows(a, 0, eigen_request_count(request, pairs->values, a.rows));
    return FSP_OK;
}
