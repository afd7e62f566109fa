// Mistakes in kernels whose cause cugrade names. The argument chooses one.
#include <string>
#include <vector>

struct Series {
    int count;
    int* values;
};

__device__ int table[32];
__constant__ Series constant_series;

__global__ void fill(int* values) { values[threadIdx.x] = 1; }  // by-name

__global__ void from_argument(int* out, Series series) { *out = series.values[threadIdx.x]; }  // member

__global__ void from_memory(int* out, const Series* series) { *out = series->values[threadIdx.x]; }  // stored

__global__ void from_constant(int* out) { *out = constant_series.values[threadIdx.x]; }  // constant

__global__ void far_row(int* out, int row, int columns) {
    const int index = row * columns + threadIdx.x;  // product
    out[index] = 1;                                 // far-row
}

__global__ void far_step(char* out, int step, int n) {
    for (int i = threadIdx.x; i < n; i += step) {  // step
        if (i != step) out[i] = 1;                 // far-step
    }
}

__global__ void left_of(int* out) { out[32] = out[threadIdx.x - 1]; }  // unsigned

__global__ void mean(int* out, const int* counts) { out[threadIdx.x] = 100 / counts[threadIdx.x]; }  // quotient

__global__ void bucket(int* out, long long size) { out[(threadIdx.x + 5000000000LL) % size] = 1; }  // remainder

__global__ void tiles(int* data, int n) {
    __shared__ int tile[4][8];
    __shared__ int other[4][8];
    const int row = threadIdx.y, column = threadIdx.x;
    if (row >= n || column >= n) return;  // return
    tile[row][column] = data[row * n + column];
    other[row][column] = 2 * data[row * n + column];
    __syncthreads();
    int sum = 0;
    for (int k = 0; k < 4; ++k) sum += tile[k][column] + other[k][column];  // column
    data[row * n + column] = sum;
}

__global__ void no_halo(int* data, int n) {
    __shared__ int tile[33];
    if (threadIdx.x >= n) return;
    tile[threadIdx.x + 1] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = tile[threadIdx.x];  // halo
}

__global__ void past_tile(int* out) {
    __shared__ float2 tile[4][8];
    tile[threadIdx.y + 1][threadIdx.x].y = 1;  // past-tile
    __syncthreads();
    if (threadIdx.x + threadIdx.y == 0) *out = tile[1][*out].y;
}

__global__ void sum_inside_if(int* data) {
    int sum = data[threadIdx.x] + 1;
    for (int step = 16; step > 0; step /= 2) {
        if (threadIdx.x < step) sum += __shfl_down_sync(~0U, sum, step);  // inside-if
    }
    if (threadIdx.x == 0) *data = sum;
}

__global__ void maximum_past_mask(int* data) {
    double top = data[threadIdx.x] - 5.0;
    for (int step = 16; step > 0; step /= 2) top = fmax(top, __shfl_down_sync(0xff, top, step));  // maximum
    if (threadIdx.x == 0) *data = top + data[9];
}

__global__ void load_before_guard(int* data, int n) {
    const int value = data[64 + threadIdx.x];  // sunk
    if (threadIdx.x < n) data[threadIdx.x] = value;
}

__global__ void load_in_function(int* data, int n) {
    const auto next = [&](int i) { return data[i + 1]; };  // in-function
    const int value = next(64 + threadIdx.x);
    if (threadIdx.x >= n) return;
    data[threadIdx.x] = value;
}

int main(int, char** arguments) {
    const std::string mistake = arguments[1];
    std::vector<int> host(80);
    const Series series = {20, host.data()};
    int* data = nullptr;
    Series* copy = nullptr;
    cudaMalloc(&data, 80 * sizeof(int));
    cudaMemset(data, 0, 80 * sizeof(int));
    cudaMalloc(&copy, sizeof series);
    cudaMemcpy(copy, &series, sizeof series, cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(constant_series, &series, sizeof series);

    if (mistake == "plain") fill<<<1, 32>>>(host.data());
    if (mistake == "by-name") fill<<<1, 16>>>(table + 16);
    if (mistake == "member") from_argument<<<1, 1>>>(data, series);
    if (mistake == "stored") from_memory<<<1, 1>>>(data, copy);
    if (mistake == "constant") from_constant<<<1, 1>>>(data);
    if (mistake == "far-row") far_row<<<1, 32>>>(data, 50000, 50000);
    if (mistake == "far-step") far_step<<<1, 1>>>(reinterpret_cast<char*>(data), 1 << 30, 2000000000);
    if (mistake == "unsigned") left_of<<<1, 1>>>(data);
    if (mistake == "quotient") mean<<<1, 32>>>(data, data + 32);
    if (mistake == "remainder") bucket<<<1, 1>>>(data, 0);
    if (mistake == "return") tiles<<<1, dim3(8, 4)>>>(data, 3);
    if (mistake == "halo") no_halo<<<1, 32>>>(data, 20);
    if (mistake == "past-tile") past_tile<<<1, dim3(8, 4)>>>(data);
    if (mistake == "inside-if") sum_inside_if<<<1, 32>>>(data);
    if (mistake == "maximum") maximum_past_mask<<<1, 8>>>(data);
    if (mistake == "in-function") load_in_function<<<1, 32>>>(data, 8);
    if (mistake == "sunk") load_before_guard<<<1, 32>>>(data, 16);

    cudaMemcpy(host.data(), data, 80 * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(copy);
    cudaFree(data);
}
