// The tiles that only a processor with 32 vector registers can hold.

TILES(const_atTile+12, tile1x3, tile2x3, tile3x3, tile4x3, tile5x3, tile6x3, LOAD3, STORE3, EACH3, RESIDUAL3)
TILES(const_atTile+18, tile1x4, tile2x4, tile3x4, tile4x4, tile5x4, tile6x4, LOAD4, STORE4, EACH4, RESIDUAL4)
