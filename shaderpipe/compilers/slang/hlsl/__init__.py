"""Holds Slang's reading of HLSL to DXC's. `differences` lists what is mended, warned of and refused."""
