#define GCM_LANES 2
