// The tiles that only a processor with 32 vector registers can hold.

TILES(const_atTile+24, tile1x3, tile2x3, tile3x3, tile4x3, tile5x3, tile6x3, LOAD3, STORE3, EACH3, RESIDUAL3)
SUMS(const_atSum+24, sum1x3, sum2x3, sum3x3, sum4x3, sum5x3, sum6x3, LOAD3, STORE3, EACH3)
TILES(const_atTile+36, tile1x4, tile2x4, tile3x4, tile4x4, tile5x4, tile6x4, LOAD4, STORE4, EACH4, RESIDUAL4)
SUMS(const_atSum+36, sum1x4, sum2x4, sum3x4, sum4x4, sum5x4, sum6x4, LOAD4, STORE4, EACH4)
