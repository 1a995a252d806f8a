#define GCM_LANES 1
