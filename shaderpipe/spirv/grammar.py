"""SPIR-V's numbers. Written by tools/generate_grammar.py from the Khronos grammar: do not edit.

These are plain classes because enums of this size take milliseconds to import.
"""

# fmt: off

MAGIC = 0x07230203


class Op:
    Nop = 0
    Undef = 1
    SourceContinued = 2
    Source = 3
    SourceExtension = 4
    Name = 5
    MemberName = 6
    String = 7
    Line = 8
    Extension = 10
    ExtInstImport = 11
    ExtInst = 12
    MemoryModel = 14
    EntryPoint = 15
    ExecutionMode = 16
    Capability = 17
    TypeVoid = 19
    TypeBool = 20
    TypeInt = 21
    TypeFloat = 22
    TypeVector = 23
    TypeMatrix = 24
    TypeImage = 25
    TypeSampler = 26
    TypeSampledImage = 27
    TypeArray = 28
    TypeRuntimeArray = 29
    TypeStruct = 30
    TypeOpaque = 31
    TypePointer = 32
    TypeFunction = 33
    TypeEvent = 34
    TypeDeviceEvent = 35
    TypeReserveId = 36
    TypeQueue = 37
    TypePipe = 38
    TypeForwardPointer = 39
    ConstantTrue = 41
    ConstantFalse = 42
    Constant = 43
    ConstantComposite = 44
    ConstantSampler = 45
    ConstantNull = 46
    SpecConstantTrue = 48
    SpecConstantFalse = 49
    SpecConstant = 50
    SpecConstantComposite = 51
    SpecConstantOp = 52
    Function = 54
    FunctionParameter = 55
    FunctionEnd = 56
    FunctionCall = 57
    Variable = 59
    ImageTexelPointer = 60
    Load = 61
    Store = 62
    CopyMemory = 63
    CopyMemorySized = 64
    AccessChain = 65
    InBoundsAccessChain = 66
    PtrAccessChain = 67
    ArrayLength = 68
    GenericPtrMemSemantics = 69
    InBoundsPtrAccessChain = 70
    Decorate = 71
    MemberDecorate = 72
    DecorationGroup = 73
    GroupDecorate = 74
    GroupMemberDecorate = 75
    VectorExtractDynamic = 77
    VectorInsertDynamic = 78
    VectorShuffle = 79
    CompositeConstruct = 80
    CompositeExtract = 81
    CompositeInsert = 82
    CopyObject = 83
    Transpose = 84
    SampledImage = 86
    ImageSampleImplicitLod = 87
    ImageSampleExplicitLod = 88
    ImageSampleDrefImplicitLod = 89
    ImageSampleDrefExplicitLod = 90
    ImageSampleProjImplicitLod = 91
    ImageSampleProjExplicitLod = 92
    ImageSampleProjDrefImplicitLod = 93
    ImageSampleProjDrefExplicitLod = 94
    ImageFetch = 95
    ImageGather = 96
    ImageDrefGather = 97
    ImageRead = 98
    ImageWrite = 99
    Image = 100
    ImageQueryFormat = 101
    ImageQueryOrder = 102
    ImageQuerySizeLod = 103
    ImageQuerySize = 104
    ImageQueryLod = 105
    ImageQueryLevels = 106
    ImageQuerySamples = 107
    ConvertFToU = 109
    ConvertFToS = 110
    ConvertSToF = 111
    ConvertUToF = 112
    UConvert = 113
    SConvert = 114
    FConvert = 115
    QuantizeToF16 = 116
    ConvertPtrToU = 117
    SatConvertSToU = 118
    SatConvertUToS = 119
    ConvertUToPtr = 120
    PtrCastToGeneric = 121
    GenericCastToPtr = 122
    GenericCastToPtrExplicit = 123
    Bitcast = 124
    SNegate = 126
    FNegate = 127
    IAdd = 128
    FAdd = 129
    ISub = 130
    FSub = 131
    IMul = 132
    FMul = 133
    UDiv = 134
    SDiv = 135
    FDiv = 136
    UMod = 137
    SRem = 138
    SMod = 139
    FRem = 140
    FMod = 141
    VectorTimesScalar = 142
    MatrixTimesScalar = 143
    VectorTimesMatrix = 144
    MatrixTimesVector = 145
    MatrixTimesMatrix = 146
    OuterProduct = 147
    Dot = 148
    IAddCarry = 149
    ISubBorrow = 150
    UMulExtended = 151
    SMulExtended = 152
    Any = 154
    All = 155
    IsNan = 156
    IsInf = 157
    IsFinite = 158
    IsNormal = 159
    SignBitSet = 160
    LessOrGreater = 161
    Ordered = 162
    Unordered = 163
    LogicalEqual = 164
    LogicalNotEqual = 165
    LogicalOr = 166
    LogicalAnd = 167
    LogicalNot = 168
    Select = 169
    IEqual = 170
    INotEqual = 171
    UGreaterThan = 172
    SGreaterThan = 173
    UGreaterThanEqual = 174
    SGreaterThanEqual = 175
    ULessThan = 176
    SLessThan = 177
    ULessThanEqual = 178
    SLessThanEqual = 179
    FOrdEqual = 180
    FUnordEqual = 181
    FOrdNotEqual = 182
    FUnordNotEqual = 183
    FOrdLessThan = 184
    FUnordLessThan = 185
    FOrdGreaterThan = 186
    FUnordGreaterThan = 187
    FOrdLessThanEqual = 188
    FUnordLessThanEqual = 189
    FOrdGreaterThanEqual = 190
    FUnordGreaterThanEqual = 191
    ShiftRightLogical = 194
    ShiftRightArithmetic = 195
    ShiftLeftLogical = 196
    BitwiseOr = 197
    BitwiseXor = 198
    BitwiseAnd = 199
    Not = 200
    BitFieldInsert = 201
    BitFieldSExtract = 202
    BitFieldUExtract = 203
    BitReverse = 204
    BitCount = 205
    DPdx = 207
    DPdy = 208
    Fwidth = 209
    DPdxFine = 210
    DPdyFine = 211
    FwidthFine = 212
    DPdxCoarse = 213
    DPdyCoarse = 214
    FwidthCoarse = 215
    EmitVertex = 218
    EndPrimitive = 219
    EmitStreamVertex = 220
    EndStreamPrimitive = 221
    ControlBarrier = 224
    MemoryBarrier = 225
    AtomicLoad = 227
    AtomicStore = 228
    AtomicExchange = 229
    AtomicCompareExchange = 230
    AtomicCompareExchangeWeak = 231
    AtomicIIncrement = 232
    AtomicIDecrement = 233
    AtomicIAdd = 234
    AtomicISub = 235
    AtomicSMin = 236
    AtomicUMin = 237
    AtomicSMax = 238
    AtomicUMax = 239
    AtomicAnd = 240
    AtomicOr = 241
    AtomicXor = 242
    Phi = 245
    LoopMerge = 246
    SelectionMerge = 247
    Label = 248
    Branch = 249
    BranchConditional = 250
    Switch = 251
    Kill = 252
    Return = 253
    ReturnValue = 254
    Unreachable = 255
    LifetimeStart = 256
    LifetimeStop = 257
    GroupAsyncCopy = 259
    GroupWaitEvents = 260
    GroupAll = 261
    GroupAny = 262
    GroupBroadcast = 263
    GroupIAdd = 264
    GroupFAdd = 265
    GroupFMin = 266
    GroupUMin = 267
    GroupSMin = 268
    GroupFMax = 269
    GroupUMax = 270
    GroupSMax = 271
    ReadPipe = 274
    WritePipe = 275
    ReservedReadPipe = 276
    ReservedWritePipe = 277
    ReserveReadPipePackets = 278
    ReserveWritePipePackets = 279
    CommitReadPipe = 280
    CommitWritePipe = 281
    IsValidReserveId = 282
    GetNumPipePackets = 283
    GetMaxPipePackets = 284
    GroupReserveReadPipePackets = 285
    GroupReserveWritePipePackets = 286
    GroupCommitReadPipe = 287
    GroupCommitWritePipe = 288
    EnqueueMarker = 291
    EnqueueKernel = 292
    GetKernelNDrangeSubGroupCount = 293
    GetKernelNDrangeMaxSubGroupSize = 294
    GetKernelWorkGroupSize = 295
    GetKernelPreferredWorkGroupSizeMultiple = 296
    RetainEvent = 297
    ReleaseEvent = 298
    CreateUserEvent = 299
    IsValidEvent = 300
    SetUserEventStatus = 301
    CaptureEventProfilingInfo = 302
    GetDefaultQueue = 303
    BuildNDRange = 304
    ImageSparseSampleImplicitLod = 305
    ImageSparseSampleExplicitLod = 306
    ImageSparseSampleDrefImplicitLod = 307
    ImageSparseSampleDrefExplicitLod = 308
    ImageSparseSampleProjImplicitLod = 309
    ImageSparseSampleProjExplicitLod = 310
    ImageSparseSampleProjDrefImplicitLod = 311
    ImageSparseSampleProjDrefExplicitLod = 312
    ImageSparseFetch = 313
    ImageSparseGather = 314
    ImageSparseDrefGather = 315
    ImageSparseTexelsResident = 316
    NoLine = 317
    AtomicFlagTestAndSet = 318
    AtomicFlagClear = 319
    ImageSparseRead = 320
    SizeOf = 321
    TypePipeStorage = 322
    ConstantPipeStorage = 323
    CreatePipeFromPipeStorage = 324
    GetKernelLocalSizeForSubgroupCount = 325
    GetKernelMaxNumSubgroups = 326
    TypeNamedBarrier = 327
    NamedBarrierInitialize = 328
    MemoryNamedBarrier = 329
    ModuleProcessed = 330
    ExecutionModeId = 331
    DecorateId = 332
    GroupNonUniformElect = 333
    GroupNonUniformAll = 334
    GroupNonUniformAny = 335
    GroupNonUniformAllEqual = 336
    GroupNonUniformBroadcast = 337
    GroupNonUniformBroadcastFirst = 338
    GroupNonUniformBallot = 339
    GroupNonUniformInverseBallot = 340
    GroupNonUniformBallotBitExtract = 341
    GroupNonUniformBallotBitCount = 342
    GroupNonUniformBallotFindLSB = 343
    GroupNonUniformBallotFindMSB = 344
    GroupNonUniformShuffle = 345
    GroupNonUniformShuffleXor = 346
    GroupNonUniformShuffleUp = 347
    GroupNonUniformShuffleDown = 348
    GroupNonUniformIAdd = 349
    GroupNonUniformFAdd = 350
    GroupNonUniformIMul = 351
    GroupNonUniformFMul = 352
    GroupNonUniformSMin = 353
    GroupNonUniformUMin = 354
    GroupNonUniformFMin = 355
    GroupNonUniformSMax = 356
    GroupNonUniformUMax = 357
    GroupNonUniformFMax = 358
    GroupNonUniformBitwiseAnd = 359
    GroupNonUniformBitwiseOr = 360
    GroupNonUniformBitwiseXor = 361
    GroupNonUniformLogicalAnd = 362
    GroupNonUniformLogicalOr = 363
    GroupNonUniformLogicalXor = 364
    GroupNonUniformQuadBroadcast = 365
    GroupNonUniformQuadSwap = 366
    CopyLogical = 400
    PtrEqual = 401
    PtrNotEqual = 402
    PtrDiff = 403
    ColorAttachmentReadEXT = 4160
    DepthAttachmentReadEXT = 4161
    StencilAttachmentReadEXT = 4162
    TypeTensorARM = 4163
    TensorReadARM = 4164
    TensorWriteARM = 4165
    TensorQuerySizeARM = 4166
    GraphConstantARM = 4181
    GraphEntryPointARM = 4182
    GraphARM = 4183
    GraphInputARM = 4184
    GraphSetOutputARM = 4185
    GraphEndARM = 4186
    TypeGraphARM = 4190
    TerminateInvocation = 4416
    TypeUntypedPointerKHR = 4417
    UntypedVariableKHR = 4418
    UntypedAccessChainKHR = 4419
    UntypedInBoundsAccessChainKHR = 4420
    SubgroupBallotKHR = 4421
    SubgroupFirstInvocationKHR = 4422
    UntypedPtrAccessChainKHR = 4423
    UntypedInBoundsPtrAccessChainKHR = 4424
    UntypedArrayLengthKHR = 4425
    UntypedPrefetchKHR = 4426
    FmaKHR = 4427
    SubgroupAllKHR = 4428
    SubgroupAnyKHR = 4429
    SubgroupAllEqualKHR = 4430
    GroupNonUniformRotateKHR = 4431
    SubgroupReadInvocationKHR = 4432
    ExtInstWithForwardRefsKHR = 4433
    UntypedGroupAsyncCopyKHR = 4434
    TraceRayKHR = 4445
    ExecuteCallableKHR = 4446
    ConvertUToAccelerationStructureKHR = 4447
    IgnoreIntersectionKHR = 4448
    TerminateRayKHR = 4449
    SDot = 4450
    UDot = 4451
    SUDot = 4452
    SDotAccSat = 4453
    UDotAccSat = 4454
    SUDotAccSat = 4455
    TypeCooperativeMatrixKHR = 4456
    CooperativeMatrixLoadKHR = 4457
    CooperativeMatrixStoreKHR = 4458
    CooperativeMatrixMulAddKHR = 4459
    CooperativeMatrixLengthKHR = 4460
    ConstantCompositeReplicateEXT = 4461
    SpecConstantCompositeReplicateEXT = 4462
    CompositeConstructReplicateEXT = 4463
    TypeRayQueryKHR = 4472
    RayQueryInitializeKHR = 4473
    RayQueryTerminateKHR = 4474
    RayQueryGenerateIntersectionKHR = 4475
    RayQueryConfirmIntersectionKHR = 4476
    RayQueryProceedKHR = 4477
    RayQueryGetIntersectionTypeKHR = 4479
    ImageSampleWeightedQCOM = 4480
    ImageBoxFilterQCOM = 4481
    ImageBlockMatchSSDQCOM = 4482
    ImageBlockMatchSADQCOM = 4483
    BitCastArrayQCOM = 4497
    ImageBlockMatchWindowSSDQCOM = 4500
    ImageBlockMatchWindowSADQCOM = 4501
    ImageBlockMatchGatherSSDQCOM = 4502
    ImageBlockMatchGatherSADQCOM = 4503
    CompositeConstructCoopMatQCOM = 4540
    CompositeExtractCoopMatQCOM = 4541
    ExtractSubArrayQCOM = 4542
    GroupIAddNonUniformAMD = 5000
    GroupFAddNonUniformAMD = 5001
    GroupFMinNonUniformAMD = 5002
    GroupUMinNonUniformAMD = 5003
    GroupSMinNonUniformAMD = 5004
    GroupFMaxNonUniformAMD = 5005
    GroupUMaxNonUniformAMD = 5006
    GroupSMaxNonUniformAMD = 5007
    FragmentMaskFetchAMD = 5011
    FragmentFetchAMD = 5012
    ReadClockKHR = 5056
    AllocateNodePayloadsAMDX = 5074
    EnqueueNodePayloadsAMDX = 5075
    TypeNodePayloadArrayAMDX = 5076
    FinishWritingNodePayloadAMDX = 5078
    NodePayloadArrayLengthAMDX = 5090
    IsNodePayloadValidAMDX = 5101
    ConstantStringAMDX = 5103
    SpecConstantStringAMDX = 5104
    GroupNonUniformQuadAllKHR = 5110
    GroupNonUniformQuadAnyKHR = 5111
    TypeBufferEXT = 5115
    BufferPointerEXT = 5119
    AbortKHR = 5121
    UntypedImageTexelPointerEXT = 5126
    MemberDecorateIdEXT = 5127
    ConstantSizeOfEXT = 5129
    ConstantDataKHR = 5147
    SpecConstantDataKHR = 5148
    PoisonKHR = 5158
    FreezeKHR = 5159
    HitObjectRecordHitMotionNV = 5249
    HitObjectRecordHitWithIndexMotionNV = 5250
    HitObjectRecordMissMotionNV = 5251
    HitObjectGetWorldToObjectNV = 5252
    HitObjectGetObjectToWorldNV = 5253
    HitObjectGetObjectRayDirectionNV = 5254
    HitObjectGetObjectRayOriginNV = 5255
    HitObjectTraceRayMotionNV = 5256
    HitObjectGetShaderRecordBufferHandleNV = 5257
    HitObjectGetShaderBindingTableRecordIndexNV = 5258
    HitObjectRecordEmptyNV = 5259
    HitObjectTraceRayNV = 5260
    HitObjectRecordHitNV = 5261
    HitObjectRecordHitWithIndexNV = 5262
    HitObjectRecordMissNV = 5263
    HitObjectExecuteShaderNV = 5264
    HitObjectGetCurrentTimeNV = 5265
    HitObjectGetAttributesNV = 5266
    HitObjectGetHitKindNV = 5267
    HitObjectGetPrimitiveIndexNV = 5268
    HitObjectGetGeometryIndexNV = 5269
    HitObjectGetInstanceIdNV = 5270
    HitObjectGetInstanceCustomIndexNV = 5271
    HitObjectGetWorldRayDirectionNV = 5272
    HitObjectGetWorldRayOriginNV = 5273
    HitObjectGetRayTMaxNV = 5274
    HitObjectGetRayTMinNV = 5275
    HitObjectIsEmptyNV = 5276
    HitObjectIsHitNV = 5277
    HitObjectIsMissNV = 5278
    ReorderThreadWithHitObjectNV = 5279
    ReorderThreadWithHintNV = 5280
    TypeHitObjectNV = 5281
    ImageSampleFootprintNV = 5283
    TypeVectorIdEXT = 5288
    CooperativeVectorMatrixMulNV = 5289
    CooperativeVectorOuterProductAccumulateNV = 5290
    CooperativeVectorReduceSumAccumulateNV = 5291
    CooperativeVectorMatrixMulAddNV = 5292
    CooperativeMatrixConvertNV = 5293
    EmitMeshTasksEXT = 5294
    SetMeshOutputsEXT = 5295
    GroupNonUniformPartitionEXT = 5296
    WritePackedPrimitiveIndices4x8NV = 5299
    FetchMicroTriangleVertexPositionNV = 5300
    FetchMicroTriangleVertexBarycentricNV = 5301
    CooperativeVectorLoadNV = 5302
    CooperativeVectorStoreNV = 5303
    HitObjectRecordFromQueryEXT = 5304
    HitObjectRecordMissEXT = 5305
    HitObjectRecordMissMotionEXT = 5306
    HitObjectGetIntersectionTriangleVertexPositionsEXT = 5307
    HitObjectGetRayFlagsEXT = 5308
    HitObjectSetShaderBindingTableRecordIndexEXT = 5309
    HitObjectReorderExecuteShaderEXT = 5310
    HitObjectTraceReorderExecuteEXT = 5311
    HitObjectTraceMotionReorderExecuteEXT = 5312
    TypeHitObjectEXT = 5313
    ReorderThreadWithHintEXT = 5314
    ReorderThreadWithHitObjectEXT = 5315
    HitObjectTraceRayEXT = 5316
    HitObjectTraceRayMotionEXT = 5317
    HitObjectRecordEmptyEXT = 5318
    HitObjectExecuteShaderEXT = 5319
    HitObjectGetCurrentTimeEXT = 5320
    HitObjectGetAttributesEXT = 5321
    HitObjectGetHitKindEXT = 5322
    HitObjectGetPrimitiveIndexEXT = 5323
    HitObjectGetGeometryIndexEXT = 5324
    HitObjectGetInstanceIdEXT = 5325
    HitObjectGetInstanceCustomIndexEXT = 5326
    HitObjectGetObjectRayOriginEXT = 5327
    HitObjectGetObjectRayDirectionEXT = 5328
    HitObjectGetWorldRayDirectionEXT = 5329
    HitObjectGetWorldRayOriginEXT = 5330
    HitObjectGetObjectToWorldEXT = 5331
    HitObjectGetWorldToObjectEXT = 5332
    HitObjectGetRayTMaxEXT = 5333
    ReportIntersectionKHR = 5334
    IgnoreIntersectionNV = 5335
    TerminateRayNV = 5336
    TraceNV = 5337
    TraceMotionNV = 5338
    TraceRayMotionNV = 5339
    RayQueryGetIntersectionTriangleVertexPositionsKHR = 5340
    TypeAccelerationStructureKHR = 5341
    ExecuteCallableNV = 5344
    RayQueryGetIntersectionClusterIdNV = 5345
    HitObjectGetClusterIdNV = 5346
    HitObjectGetRayTMinEXT = 5347
    HitObjectGetShaderBindingTableRecordIndexEXT = 5348
    HitObjectGetShaderRecordBufferHandleEXT = 5349
    HitObjectIsEmptyEXT = 5350
    HitObjectIsHitEXT = 5351
    HitObjectIsMissEXT = 5352
    TypeCooperativeMatrixNV = 5358
    CooperativeMatrixLoadNV = 5359
    CooperativeMatrixStoreNV = 5360
    CooperativeMatrixMulAddNV = 5361
    CooperativeMatrixLengthNV = 5362
    BeginInvocationInterlockEXT = 5364
    EndInvocationInterlockEXT = 5365
    CooperativeMatrixReduceNV = 5366
    CooperativeMatrixLoadTensorNV = 5367
    CooperativeMatrixStoreTensorNV = 5368
    CooperativeMatrixPerElementOpNV = 5369
    TypeTensorLayoutNV = 5370
    TypeTensorViewNV = 5371
    CreateTensorLayoutNV = 5372
    TensorLayoutSetDimensionNV = 5373
    TensorLayoutSetStrideNV = 5374
    TensorLayoutSliceNV = 5375
    TensorLayoutSetClampValueNV = 5376
    CreateTensorViewNV = 5377
    TensorViewSetDimensionNV = 5378
    TensorViewSetStrideNV = 5379
    DemoteToHelperInvocation = 5380
    IsHelperInvocationEXT = 5381
    TensorViewSetClipNV = 5382
    TensorLayoutSetBlockSizeNV = 5384
    CooperativeMatrixTransposeNV = 5390
    ConvertUToImageNV = 5391
    ConvertUToSamplerNV = 5392
    ConvertImageToUNV = 5393
    ConvertSamplerToUNV = 5394
    ConvertUToSampledImageNV = 5395
    ConvertSampledImageToUNV = 5396
    SamplerImageAddressingModeNV = 5397
    RawAccessChainNV = 5398
    RayQueryGetIntersectionSpherePositionNV = 5427
    RayQueryGetIntersectionSphereRadiusNV = 5428
    RayQueryGetIntersectionLSSPositionsNV = 5429
    RayQueryGetIntersectionLSSRadiiNV = 5430
    RayQueryGetIntersectionLSSHitValueNV = 5431
    HitObjectGetSpherePositionNV = 5432
    HitObjectGetSphereRadiusNV = 5433
    HitObjectGetLSSPositionsNV = 5434
    HitObjectGetLSSRadiiNV = 5435
    HitObjectIsSphereHitNV = 5436
    HitObjectIsLSSHitNV = 5437
    RayQueryIsSphereHitNV = 5438
    RayQueryIsLSSHitNV = 5439
    SubgroupShuffleINTEL = 5571
    SubgroupShuffleDownINTEL = 5572
    SubgroupShuffleUpINTEL = 5573
    SubgroupShuffleXorINTEL = 5574
    SubgroupBlockReadINTEL = 5575
    SubgroupBlockWriteINTEL = 5576
    SubgroupImageBlockReadINTEL = 5577
    SubgroupImageBlockWriteINTEL = 5578
    SubgroupImageMediaBlockReadINTEL = 5580
    SubgroupImageMediaBlockWriteINTEL = 5581
    UCountLeadingZerosINTEL = 5585
    UCountTrailingZerosINTEL = 5586
    AbsISubINTEL = 5587
    AbsUSubINTEL = 5588
    IAddSatINTEL = 5589
    UAddSatINTEL = 5590
    IAverageINTEL = 5591
    UAverageINTEL = 5592
    IAverageRoundedINTEL = 5593
    UAverageRoundedINTEL = 5594
    ISubSatINTEL = 5595
    USubSatINTEL = 5596
    IMul32x16INTEL = 5597
    UMul32x16INTEL = 5598
    ConstantFunctionPointerINTEL = 5600
    FunctionPointerCallINTEL = 5601
    AsmTargetINTEL = 5609
    AsmINTEL = 5610
    AsmCallINTEL = 5611
    AtomicFMinEXT = 5614
    AtomicFMaxEXT = 5615
    AssumeTrueKHR = 5630
    ExpectKHR = 5631
    DecorateString = 5632
    MemberDecorateString = 5633
    VmeImageINTEL = 5699
    TypeVmeImageINTEL = 5700
    TypeAvcImePayloadINTEL = 5701
    TypeAvcRefPayloadINTEL = 5702
    TypeAvcSicPayloadINTEL = 5703
    TypeAvcMcePayloadINTEL = 5704
    TypeAvcMceResultINTEL = 5705
    TypeAvcImeResultINTEL = 5706
    TypeAvcImeResultSingleReferenceStreamoutINTEL = 5707
    TypeAvcImeResultDualReferenceStreamoutINTEL = 5708
    TypeAvcImeSingleReferenceStreaminINTEL = 5709
    TypeAvcImeDualReferenceStreaminINTEL = 5710
    TypeAvcRefResultINTEL = 5711
    TypeAvcSicResultINTEL = 5712
    SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL = 5713
    SubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL = 5714
    SubgroupAvcMceGetDefaultInterShapePenaltyINTEL = 5715
    SubgroupAvcMceSetInterShapePenaltyINTEL = 5716
    SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL = 5717
    SubgroupAvcMceSetInterDirectionPenaltyINTEL = 5718
    SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL = 5719
    SubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL = 5720
    SubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL = 5721
    SubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL = 5722
    SubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL = 5723
    SubgroupAvcMceSetMotionVectorCostFunctionINTEL = 5724
    SubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL = 5725
    SubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL = 5726
    SubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL = 5727
    SubgroupAvcMceSetAcOnlyHaarINTEL = 5728
    SubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL = 5729
    SubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL = 5730
    SubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL = 5731
    SubgroupAvcMceConvertToImePayloadINTEL = 5732
    SubgroupAvcMceConvertToImeResultINTEL = 5733
    SubgroupAvcMceConvertToRefPayloadINTEL = 5734
    SubgroupAvcMceConvertToRefResultINTEL = 5735
    SubgroupAvcMceConvertToSicPayloadINTEL = 5736
    SubgroupAvcMceConvertToSicResultINTEL = 5737
    SubgroupAvcMceGetMotionVectorsINTEL = 5738
    SubgroupAvcMceGetInterDistortionsINTEL = 5739
    SubgroupAvcMceGetBestInterDistortionsINTEL = 5740
    SubgroupAvcMceGetInterMajorShapeINTEL = 5741
    SubgroupAvcMceGetInterMinorShapeINTEL = 5742
    SubgroupAvcMceGetInterDirectionsINTEL = 5743
    SubgroupAvcMceGetInterMotionVectorCountINTEL = 5744
    SubgroupAvcMceGetInterReferenceIdsINTEL = 5745
    SubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL = 5746
    SubgroupAvcImeInitializeINTEL = 5747
    SubgroupAvcImeSetSingleReferenceINTEL = 5748
    SubgroupAvcImeSetDualReferenceINTEL = 5749
    SubgroupAvcImeRefWindowSizeINTEL = 5750
    SubgroupAvcImeAdjustRefOffsetINTEL = 5751
    SubgroupAvcImeConvertToMcePayloadINTEL = 5752
    SubgroupAvcImeSetMaxMotionVectorCountINTEL = 5753
    SubgroupAvcImeSetUnidirectionalMixDisableINTEL = 5754
    SubgroupAvcImeSetEarlySearchTerminationThresholdINTEL = 5755
    SubgroupAvcImeSetWeightedSadINTEL = 5756
    SubgroupAvcImeEvaluateWithSingleReferenceINTEL = 5757
    SubgroupAvcImeEvaluateWithDualReferenceINTEL = 5758
    SubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL = 5759
    SubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL = 5760
    SubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL = 5761
    SubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL = 5762
    SubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL = 5763
    SubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL = 5764
    SubgroupAvcImeConvertToMceResultINTEL = 5765
    SubgroupAvcImeGetSingleReferenceStreaminINTEL = 5766
    SubgroupAvcImeGetDualReferenceStreaminINTEL = 5767
    SubgroupAvcImeStripSingleReferenceStreamoutINTEL = 5768
    SubgroupAvcImeStripDualReferenceStreamoutINTEL = 5769
    SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL = 5770
    SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL = 5771
    SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL = 5772
    SubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL = 5773
    SubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL = 5774
    SubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL = 5775
    SubgroupAvcImeGetBorderReachedINTEL = 5776
    SubgroupAvcImeGetTruncatedSearchIndicationINTEL = 5777
    SubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL = 5778
    SubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL = 5779
    SubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL = 5780
    SubgroupAvcFmeInitializeINTEL = 5781
    SubgroupAvcBmeInitializeINTEL = 5782
    SubgroupAvcRefConvertToMcePayloadINTEL = 5783
    SubgroupAvcRefSetBidirectionalMixDisableINTEL = 5784
    SubgroupAvcRefSetBilinearFilterEnableINTEL = 5785
    SubgroupAvcRefEvaluateWithSingleReferenceINTEL = 5786
    SubgroupAvcRefEvaluateWithDualReferenceINTEL = 5787
    SubgroupAvcRefEvaluateWithMultiReferenceINTEL = 5788
    SubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL = 5789
    SubgroupAvcRefConvertToMceResultINTEL = 5790
    SubgroupAvcSicInitializeINTEL = 5791
    SubgroupAvcSicConfigureSkcINTEL = 5792
    SubgroupAvcSicConfigureIpeLumaINTEL = 5793
    SubgroupAvcSicConfigureIpeLumaChromaINTEL = 5794
    SubgroupAvcSicGetMotionVectorMaskINTEL = 5795
    SubgroupAvcSicConvertToMcePayloadINTEL = 5796
    SubgroupAvcSicSetIntraLumaShapePenaltyINTEL = 5797
    SubgroupAvcSicSetIntraLumaModeCostFunctionINTEL = 5798
    SubgroupAvcSicSetIntraChromaModeCostFunctionINTEL = 5799
    SubgroupAvcSicSetBilinearFilterEnableINTEL = 5800
    SubgroupAvcSicSetSkcForwardTransformEnableINTEL = 5801
    SubgroupAvcSicSetBlockBasedRawSkipSadINTEL = 5802
    SubgroupAvcSicEvaluateIpeINTEL = 5803
    SubgroupAvcSicEvaluateWithSingleReferenceINTEL = 5804
    SubgroupAvcSicEvaluateWithDualReferenceINTEL = 5805
    SubgroupAvcSicEvaluateWithMultiReferenceINTEL = 5806
    SubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL = 5807
    SubgroupAvcSicConvertToMceResultINTEL = 5808
    SubgroupAvcSicGetIpeLumaShapeINTEL = 5809
    SubgroupAvcSicGetBestIpeLumaDistortionINTEL = 5810
    SubgroupAvcSicGetBestIpeChromaDistortionINTEL = 5811
    SubgroupAvcSicGetPackedIpeLumaModesINTEL = 5812
    SubgroupAvcSicGetIpeChromaModeINTEL = 5813
    SubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL = 5814
    SubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL = 5815
    SubgroupAvcSicGetInterRawSadsINTEL = 5816
    VariableLengthArrayINTEL = 5818
    SaveMemoryINTEL = 5819
    RestoreMemoryINTEL = 5820
    ArbitraryFloatSinCosPiALTERA = 5840
    ArbitraryFloatCastALTERA = 5841
    ArbitraryFloatCastFromIntALTERA = 5842
    ArbitraryFloatCastToIntALTERA = 5843
    ArbitraryFloatAddALTERA = 5846
    ArbitraryFloatSubALTERA = 5847
    ArbitraryFloatMulALTERA = 5848
    ArbitraryFloatDivALTERA = 5849
    ArbitraryFloatGTALTERA = 5850
    ArbitraryFloatGEALTERA = 5851
    ArbitraryFloatLTALTERA = 5852
    ArbitraryFloatLEALTERA = 5853
    ArbitraryFloatEQALTERA = 5854
    ArbitraryFloatRecipALTERA = 5855
    ArbitraryFloatRSqrtALTERA = 5856
    ArbitraryFloatCbrtALTERA = 5857
    ArbitraryFloatHypotALTERA = 5858
    ArbitraryFloatSqrtALTERA = 5859
    ArbitraryFloatLogINTEL = 5860
    ArbitraryFloatLog2INTEL = 5861
    ArbitraryFloatLog10INTEL = 5862
    ArbitraryFloatLog1pINTEL = 5863
    ArbitraryFloatExpINTEL = 5864
    ArbitraryFloatExp2INTEL = 5865
    ArbitraryFloatExp10INTEL = 5866
    ArbitraryFloatExpm1INTEL = 5867
    ArbitraryFloatSinINTEL = 5868
    ArbitraryFloatCosINTEL = 5869
    ArbitraryFloatSinCosINTEL = 5870
    ArbitraryFloatSinPiINTEL = 5871
    ArbitraryFloatCosPiINTEL = 5872
    ArbitraryFloatASinINTEL = 5873
    ArbitraryFloatASinPiINTEL = 5874
    ArbitraryFloatACosINTEL = 5875
    ArbitraryFloatACosPiINTEL = 5876
    ArbitraryFloatATanINTEL = 5877
    ArbitraryFloatATanPiINTEL = 5878
    ArbitraryFloatATan2INTEL = 5879
    ArbitraryFloatPowINTEL = 5880
    ArbitraryFloatPowRINTEL = 5881
    ArbitraryFloatPowNINTEL = 5882
    LoopControlINTEL = 5887
    AliasDomainDeclINTEL = 5911
    AliasScopeDeclINTEL = 5912
    AliasScopeListDeclINTEL = 5913
    FixedSqrtALTERA = 5923
    FixedRecipALTERA = 5924
    FixedRsqrtALTERA = 5925
    FixedSinALTERA = 5926
    FixedCosALTERA = 5927
    FixedSinCosALTERA = 5928
    FixedSinPiALTERA = 5929
    FixedCosPiALTERA = 5930
    FixedSinCosPiALTERA = 5931
    FixedLogALTERA = 5932
    FixedExpALTERA = 5933
    PtrCastToCrossWorkgroupALTERA = 5934
    CrossWorkgroupCastToPtrALTERA = 5938
    ReadPipeBlockingALTERA = 5946
    WritePipeBlockingALTERA = 5947
    FPGARegALTERA = 5949
    RayQueryGetRayTMinKHR = 6016
    RayQueryGetRayFlagsKHR = 6017
    RayQueryGetIntersectionTKHR = 6018
    RayQueryGetIntersectionInstanceCustomIndexKHR = 6019
    RayQueryGetIntersectionInstanceIdKHR = 6020
    RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR = 6021
    RayQueryGetIntersectionGeometryIndexKHR = 6022
    RayQueryGetIntersectionPrimitiveIndexKHR = 6023
    RayQueryGetIntersectionBarycentricsKHR = 6024
    RayQueryGetIntersectionFrontFaceKHR = 6025
    RayQueryGetIntersectionCandidateAABBOpaqueKHR = 6026
    RayQueryGetIntersectionObjectRayDirectionKHR = 6027
    RayQueryGetIntersectionObjectRayOriginKHR = 6028
    RayQueryGetWorldRayDirectionKHR = 6029
    RayQueryGetWorldRayOriginKHR = 6030
    RayQueryGetIntersectionObjectToWorldKHR = 6031
    RayQueryGetIntersectionWorldToObjectKHR = 6032
    AtomicFAddEXT = 6035
    TypeBufferSurfaceINTEL = 6086
    TypeStructContinuedINTEL = 6090
    ConstantCompositeContinuedINTEL = 6091
    SpecConstantCompositeContinuedINTEL = 6092
    CompositeConstructContinuedINTEL = 6096
    ConvertFToBF16INTEL = 6116
    ConvertBF16ToFINTEL = 6117
    ControlBarrierArriveINTEL = 6142
    ControlBarrierWaitINTEL = 6143
    ArithmeticFenceEXT = 6145
    TaskSequenceCreateALTERA = 6163
    TaskSequenceAsyncALTERA = 6164
    TaskSequenceGetALTERA = 6165
    TaskSequenceReleaseALTERA = 6166
    TypeTaskSequenceALTERA = 6199
    SubgroupBlockPrefetchINTEL = 6221
    Subgroup2DBlockLoadINTEL = 6231
    Subgroup2DBlockLoadTransformINTEL = 6232
    Subgroup2DBlockLoadTransposeINTEL = 6233
    Subgroup2DBlockPrefetchINTEL = 6234
    Subgroup2DBlockStoreINTEL = 6235
    SubgroupMatrixMultiplyAccumulateINTEL = 6237
    BitwiseFunctionINTEL = 6242
    UntypedVariableLengthArrayINTEL = 6244
    ConditionalExtensionINTEL = 6248
    ConditionalEntryPointINTEL = 6249
    ConditionalCapabilityINTEL = 6250
    SpecConstantTargetINTEL = 6251
    SpecConstantArchitectureINTEL = 6252
    SpecConstantCapabilitiesINTEL = 6253
    ConditionalCopyObjectINTEL = 6254
    GroupIMulKHR = 6401
    GroupFMulKHR = 6402
    GroupBitwiseAndKHR = 6403
    GroupBitwiseOrKHR = 6404
    GroupBitwiseXorKHR = 6405
    GroupLogicalAndKHR = 6406
    GroupLogicalOrKHR = 6407
    GroupLogicalXorKHR = 6408
    RoundFToTF32INTEL = 6426
    MaskedGatherINTEL = 6428
    MaskedScatterINTEL = 6429
    ConvertHandleToImageINTEL = 6529
    ConvertHandleToSamplerINTEL = 6530
    ConvertHandleToSampledImageINTEL = 6531
    FDot2MixAcc32VALVE = 6916
    FDot2MixAcc16VALVE = 6917
    FDot4MixAcc32VALVE = 6918


class SourceLanguage:
    Unknown = 0
    ESSL = 1
    GLSL = 2
    OpenCL_C = 3
    OpenCL_CPP = 4
    HLSL = 5
    CPP_for_OpenCL = 6
    SYCL = 7
    HERO_C = 8
    NZSL = 9
    WGSL = 10
    Slang = 11
    Zig = 12
    Rust = 13


class ExecutionModel:
    Vertex = 0
    TessellationControl = 1
    TessellationEvaluation = 2
    Geometry = 3
    Fragment = 4
    GLCompute = 5
    Kernel = 6
    TaskNV = 5267
    MeshNV = 5268
    RayGenerationKHR = 5313
    IntersectionKHR = 5314
    AnyHitKHR = 5315
    ClosestHitKHR = 5316
    MissKHR = 5317
    CallableKHR = 5318
    TaskEXT = 5364
    MeshEXT = 5365


class ExecutionMode:
    Invocations = 0
    SpacingEqual = 1
    SpacingFractionalEven = 2
    SpacingFractionalOdd = 3
    VertexOrderCw = 4
    VertexOrderCcw = 5
    PixelCenterInteger = 6
    OriginUpperLeft = 7
    OriginLowerLeft = 8
    EarlyFragmentTests = 9
    PointMode = 10
    Xfb = 11
    DepthReplacing = 12
    DepthGreater = 14
    DepthLess = 15
    DepthUnchanged = 16
    LocalSize = 17
    LocalSizeHint = 18
    InputPoints = 19
    InputLines = 20
    InputLinesAdjacency = 21
    Triangles = 22
    InputTrianglesAdjacency = 23
    Quads = 24
    Isolines = 25
    OutputVertices = 26
    OutputPoints = 27
    OutputLineStrip = 28
    OutputTriangleStrip = 29
    VecTypeHint = 30
    ContractionOff = 31
    Initializer = 33
    Finalizer = 34
    SubgroupSize = 35
    SubgroupsPerWorkgroup = 36
    SubgroupsPerWorkgroupId = 37
    LocalSizeId = 38
    LocalSizeHintId = 39
    NonCoherentColorAttachmentReadEXT = 4169
    NonCoherentDepthAttachmentReadEXT = 4170
    NonCoherentStencilAttachmentReadEXT = 4171
    SubgroupUniformControlFlowKHR = 4421
    PostDepthCoverage = 4446
    DenormPreserve = 4459
    DenormFlushToZero = 4460
    SignedZeroInfNanPreserve = 4461
    RoundingModeRTE = 4462
    RoundingModeRTZ = 4463
    NonCoherentTileAttachmentReadQCOM = 4489
    TileShadingRateQCOM = 4490
    EarlyAndLateFragmentTestsAMD = 5017
    StencilRefReplacingEXT = 5027
    CoalescingAMDX = 5069
    IsApiEntryAMDX = 5070
    MaxNodeRecursionAMDX = 5071
    StaticNumWorkgroupsAMDX = 5072
    ShaderIndexAMDX = 5073
    MaxNumWorkgroupsAMDX = 5077
    StencilRefUnchangedFrontAMD = 5079
    StencilRefGreaterFrontAMD = 5080
    StencilRefLessFrontAMD = 5081
    StencilRefUnchangedBackAMD = 5082
    StencilRefGreaterBackAMD = 5083
    StencilRefLessBackAMD = 5084
    QuadDerivativesKHR = 5088
    RequireFullQuadsKHR = 5089
    SharesInputWithAMDX = 5102
    ArithmeticPoisonKHR = 5157
    OutputLinesEXT = 5269
    OutputPrimitivesEXT = 5270
    DerivativeGroupQuadsKHR = 5289
    DerivativeGroupLinearKHR = 5290
    OutputTrianglesEXT = 5298
    PixelInterlockOrderedEXT = 5366
    PixelInterlockUnorderedEXT = 5367
    SampleInterlockOrderedEXT = 5368
    SampleInterlockUnorderedEXT = 5369
    ShadingRateInterlockOrderedEXT = 5370
    ShadingRateInterlockUnorderedEXT = 5371
    Shader64BitIndexingEXT = 5427
    SharedLocalMemorySizeINTEL = 5618
    RoundingModeRTPINTEL = 5620
    RoundingModeRTNINTEL = 5621
    FloatingPointModeALTINTEL = 5622
    FloatingPointModeIEEEINTEL = 5623
    MaxWorkgroupSizeINTEL = 5893
    MaxWorkDimINTEL = 5894
    NoGlobalOffsetINTEL = 5895
    NumSIMDWorkitemsINTEL = 5896
    SchedulerTargetFmaxMhzINTEL = 5903
    MaximallyReconvergesKHR = 6023
    FPFastMathDefault = 6028
    StreamingInterfaceINTEL = 6154
    RegisterMapInterfaceINTEL = 6160
    NamedBarrierCountINTEL = 6417
    MaximumRegistersINTEL = 6461
    MaximumRegistersIdINTEL = 6462
    NamedMaximumRegistersINTEL = 6463


class StorageClass:
    UniformConstant = 0
    Input = 1
    Uniform = 2
    Output = 3
    Workgroup = 4
    CrossWorkgroup = 5
    Private = 6
    Function = 7
    Generic = 8
    PushConstant = 9
    AtomicCounter = 10
    Image = 11
    StorageBuffer = 12
    TileImageEXT = 4172
    TileAttachmentQCOM = 4491
    NodePayloadAMDX = 5068
    CallableDataKHR = 5328
    IncomingCallableDataKHR = 5329
    RayPayloadKHR = 5338
    HitAttributeKHR = 5339
    IncomingRayPayloadKHR = 5342
    ShaderRecordBufferKHR = 5343
    PhysicalStorageBuffer = 5349
    HitObjectAttributeNV = 5385
    TaskPayloadWorkgroupEXT = 5402
    HitObjectAttributeEXT = 5411
    CodeSectionINTEL = 5605
    DeviceOnlyALTERA = 5936
    HostOnlyALTERA = 5937


class Decoration:
    RelaxedPrecision = 0
    SpecId = 1
    Block = 2
    BufferBlock = 3
    RowMajor = 4
    ColMajor = 5
    ArrayStride = 6
    MatrixStride = 7
    GLSLShared = 8
    GLSLPacked = 9
    CPacked = 10
    BuiltIn = 11
    NoPerspective = 13
    Flat = 14
    Patch = 15
    Centroid = 16
    Sample = 17
    Invariant = 18
    Restrict = 19
    Aliased = 20
    Volatile = 21
    Constant = 22
    Coherent = 23
    NonWritable = 24
    NonReadable = 25
    Uniform = 26
    UniformId = 27
    SaturatedConversion = 28
    Stream = 29
    Location = 30
    Component = 31
    Index = 32
    Binding = 33
    DescriptorSet = 34
    Offset = 35
    XfbBuffer = 36
    XfbStride = 37
    FuncParamAttr = 38
    FPRoundingMode = 39
    FPFastMathMode = 40
    LinkageAttributes = 41
    NoContraction = 42
    InputAttachmentIndex = 43
    Alignment = 44
    MaxByteOffset = 45
    AlignmentId = 46
    MaxByteOffsetId = 47
    SaturatedToLargestFloat8NormalConversionEXT = 4216
    NoSignedWrap = 4469
    NoUnsignedWrap = 4470
    WeightTextureQCOM = 4487
    BlockMatchTextureQCOM = 4488
    BlockMatchSamplerQCOM = 4499
    ExplicitInterpAMD = 4999
    NodeSharesPayloadLimitsWithAMDX = 5019
    NodeMaxPayloadsAMDX = 5020
    TrackFinishWritingAMDX = 5078
    PayloadNodeNameAMDX = 5091
    PayloadNodeBaseIndexAMDX = 5098
    PayloadNodeSparseArrayAMDX = 5099
    PayloadNodeArraySizeAMDX = 5100
    PayloadDispatchIndirectAMDX = 5105
    ArrayStrideIdEXT = 5124
    OffsetIdEXT = 5125
    UTFEncodedKHR = 5145
    OverrideCoverageNV = 5248
    PassthroughNV = 5250
    ViewportRelativeNV = 5252
    SecondaryViewportRelativeNV = 5256
    PerPrimitiveEXT = 5271
    PerViewNV = 5272
    PerTaskNV = 5273
    PerVertexKHR = 5285
    NonUniform = 5300
    RestrictPointer = 5355
    AliasedPointer = 5356
    MemberOffsetNV = 5358
    HitObjectShaderRecordBufferNV = 5386
    HitObjectShaderRecordBufferEXT = 5389
    BankNV = 5397
    BindlessSamplerNV = 5398
    BindlessImageNV = 5399
    BoundSamplerNV = 5400
    BoundImageNV = 5401
    SIMTCallINTEL = 5599
    ReferencedIndirectlyINTEL = 5602
    ClobberINTEL = 5607
    SideEffectsINTEL = 5608
    VectorComputeVariableINTEL = 5624
    FuncParamIOKindINTEL = 5625
    VectorComputeFunctionINTEL = 5626
    StackCallINTEL = 5627
    GlobalVariableOffsetINTEL = 5628
    CounterBuffer = 5634
    UserSemantic = 5635
    UserTypeGOOGLE = 5636
    FunctionRoundingModeINTEL = 5822
    FunctionDenormModeINTEL = 5823
    RegisterALTERA = 5825
    MemoryALTERA = 5826
    NumbanksALTERA = 5827
    BankwidthALTERA = 5828
    MaxPrivateCopiesALTERA = 5829
    SinglepumpALTERA = 5830
    DoublepumpALTERA = 5831
    MaxReplicatesALTERA = 5832
    SimpleDualPortALTERA = 5833
    MergeALTERA = 5834
    BankBitsALTERA = 5835
    ForcePow2DepthALTERA = 5836
    StridesizeALTERA = 5883
    WordsizeALTERA = 5884
    TrueDualPortALTERA = 5885
    BurstCoalesceALTERA = 5899
    CacheSizeALTERA = 5900
    DontStaticallyCoalesceALTERA = 5901
    PrefetchALTERA = 5902
    StallEnableALTERA = 5905
    FuseLoopsInFunctionALTERA = 5907
    MathOpDSPModeALTERA = 5909
    AliasScopeINTEL = 5914
    NoAliasINTEL = 5915
    InitiationIntervalALTERA = 5917
    MaxConcurrencyALTERA = 5918
    PipelineEnableALTERA = 5919
    BufferLocationALTERA = 5921
    IOPipeStorageALTERA = 5944
    FunctionFloatingPointModeINTEL = 6080
    SingleElementVectorINTEL = 6085
    VectorComputeCallableFunctionINTEL = 6087
    MediaBlockIOINTEL = 6140
    StallFreeALTERA = 6151
    FPMaxErrorDecorationINTEL = 6170
    LatencyControlLabelALTERA = 6172
    LatencyControlConstraintALTERA = 6173
    ConduitKernelArgumentALTERA = 6175
    RegisterMapKernelArgumentALTERA = 6176
    MMHostInterfaceAddressWidthALTERA = 6177
    MMHostInterfaceDataWidthALTERA = 6178
    MMHostInterfaceLatencyALTERA = 6179
    MMHostInterfaceReadWriteModeALTERA = 6180
    MMHostInterfaceMaxBurstALTERA = 6181
    MMHostInterfaceWaitRequestALTERA = 6182
    StableKernelArgumentALTERA = 6183
    HostAccessINTEL = 6188
    InitModeALTERA = 6190
    ImplementInRegisterMapALTERA = 6191
    ConditionalINTEL = 6247
    CacheControlLoadINTEL = 6442
    CacheControlStoreINTEL = 6443


class BuiltIn:
    Position = 0
    PointSize = 1
    ClipDistance = 3
    CullDistance = 4
    VertexId = 5
    InstanceId = 6
    PrimitiveId = 7
    InvocationId = 8
    Layer = 9
    ViewportIndex = 10
    TessLevelOuter = 11
    TessLevelInner = 12
    TessCoord = 13
    PatchVertices = 14
    FragCoord = 15
    PointCoord = 16
    FrontFacing = 17
    SampleId = 18
    SamplePosition = 19
    SampleMask = 20
    FragDepth = 22
    HelperInvocation = 23
    NumWorkgroups = 24
    WorkgroupSize = 25
    WorkgroupId = 26
    LocalInvocationId = 27
    GlobalInvocationId = 28
    LocalInvocationIndex = 29
    WorkDim = 30
    GlobalSize = 31
    EnqueuedWorkgroupSize = 32
    GlobalOffset = 33
    GlobalLinearId = 34
    SubgroupSize = 36
    SubgroupMaxSize = 37
    NumSubgroups = 38
    NumEnqueuedSubgroups = 39
    SubgroupId = 40
    SubgroupLocalInvocationId = 41
    VertexIndex = 42
    InstanceIndex = 43
    CoreIDARM = 4160
    CoreCountARM = 4161
    CoreMaxIDARM = 4162
    WarpIDARM = 4163
    WarpMaxIDARM = 4164
    SubgroupEqMask = 4416
    SubgroupGeMask = 4417
    SubgroupGtMask = 4418
    SubgroupLeMask = 4419
    SubgroupLtMask = 4420
    BaseVertex = 4424
    BaseInstance = 4425
    DrawIndex = 4426
    PrimitiveShadingRateKHR = 4432
    DeviceIndex = 4438
    ViewIndex = 4440
    ShadingRateKHR = 4444
    TileOffsetQCOM = 4492
    TileDimensionQCOM = 4493
    TileApronSizeQCOM = 4494
    BaryCoordNoPerspAMD = 4992
    BaryCoordNoPerspCentroidAMD = 4993
    BaryCoordNoPerspSampleAMD = 4994
    BaryCoordSmoothAMD = 4995
    BaryCoordSmoothCentroidAMD = 4996
    BaryCoordSmoothSampleAMD = 4997
    BaryCoordPullModelAMD = 4998
    FragStencilRefEXT = 5014
    RemainingRecursionLevelsAMDX = 5021
    ShaderIndexAMDX = 5073
    SamplerHeapEXT = 5122
    ResourceHeapEXT = 5123
    ViewportMaskNV = 5253
    SecondaryPositionNV = 5257
    SecondaryViewportMaskNV = 5258
    PositionPerViewNV = 5261
    ViewportMaskPerViewNV = 5262
    FullyCoveredEXT = 5264
    TaskCountNV = 5274
    PrimitiveCountNV = 5275
    PrimitiveIndicesNV = 5276
    ClipDistancePerViewNV = 5277
    CullDistancePerViewNV = 5278
    LayerPerViewNV = 5279
    MeshViewCountNV = 5280
    MeshViewIndicesNV = 5281
    BaryCoordKHR = 5286
    BaryCoordNoPerspKHR = 5287
    FragSizeEXT = 5292
    FragInvocationCountEXT = 5293
    PrimitivePointIndicesEXT = 5294
    PrimitiveLineIndicesEXT = 5295
    PrimitiveTriangleIndicesEXT = 5296
    CullPrimitiveEXT = 5299
    LaunchIdKHR = 5319
    LaunchSizeKHR = 5320
    WorldRayOriginKHR = 5321
    WorldRayDirectionKHR = 5322
    ObjectRayOriginKHR = 5323
    ObjectRayDirectionKHR = 5324
    RayTminKHR = 5325
    RayTmaxKHR = 5326
    InstanceCustomIndexKHR = 5327
    ObjectToWorldKHR = 5330
    WorldToObjectKHR = 5331
    HitTNV = 5332
    HitKindKHR = 5333
    CurrentRayTimeNV = 5334
    HitTriangleVertexPositionsKHR = 5335
    HitMicroTriangleVertexPositionsNV = 5337
    HitMicroTriangleVertexBarycentricsNV = 5344
    IncomingRayFlagsKHR = 5351
    RayGeometryIndexKHR = 5352
    HitIsSphereNV = 5359
    HitIsLSSNV = 5360
    HitSpherePositionNV = 5361
    WarpsPerSMNV = 5374
    SMCountNV = 5375
    WarpIDNV = 5376
    SMIDNV = 5377
    HitLSSPositionsNV = 5396
    HitKindFrontFacingMicroTriangleNV = 5405
    HitKindBackFacingMicroTriangleNV = 5406
    HitSphereRadiusNV = 5420
    HitLSSRadiiNV = 5421
    ClusterIDNV = 5436
    CullMaskKHR = 6021


class Dim:
    Cube = 3
    Rect = 4
    Buffer = 5
    SubpassData = 6
    TileImageDataEXT = 4173


class ImageOperands:
    Bias = 1
    Lod = 2
    Grad = 4
    ConstOffset = 8
    Offset = 16
    ConstOffsets = 32
    Sample = 64
    MinLod = 128
    MakeTexelAvailable = 256
    MakeTexelVisible = 512
    NonPrivateTexel = 1024
    VolatileTexel = 2048
    SignExtend = 4096
    ZeroExtend = 8192
    Nontemporal = 16384
    Offsets = 65536


class LoopControl:
    Unroll = 1
    DontUnroll = 2
    DependencyInfinite = 4
    DependencyLength = 8
    MinIterations = 16
    MaxIterations = 32
    IterationMultiple = 64
    PeelCount = 128
    PartialCount = 256
    InitiationIntervalALTERA = 65536
    MaxConcurrencyALTERA = 131072
    DependencyArrayALTERA = 262144
    PipelineEnableALTERA = 524288
    LoopCoalesceALTERA = 1048576
    MaxInterleavingALTERA = 2097152
    SpeculatedIterationsALTERA = 4194304
    NoFusionALTERA = 8388608
    LoopCountALTERA = 16777216
    MaxReinvocationDelayALTERA = 33554432


class FPEncoding:
    BFloat16KHR = 0
    Float8E4M3EXT = 4214
    Float8E5M2EXT = 4215


class LinkageType:
    Export = 0
    Import = 1
    LinkOnceODR = 2


class Capability:
    Shader = 1
    Geometry = 2
    Tessellation = 3
    Linkage = 5
    Int64 = 11
    SampleRateShading = 35
    TransformFeedback = 53
    StorageImageReadWithoutFormat = 55
    StorageImageWriteWithoutFormat = 56
    MeshShadingEXT = 5283


class GLSLstd450:
    Round = 1
    RoundEven = 2
    Trunc = 3
    FAbs = 4
    SAbs = 5
    FSign = 6
    SSign = 7
    Floor = 8
    Ceil = 9
    Fract = 10
    Radians = 11
    Degrees = 12
    Sin = 13
    Cos = 14
    Tan = 15
    Asin = 16
    Acos = 17
    Atan = 18
    Sinh = 19
    Cosh = 20
    Tanh = 21
    Asinh = 22
    Acosh = 23
    Atanh = 24
    Atan2 = 25
    Pow = 26
    Exp = 27
    Log = 28
    Exp2 = 29
    Log2 = 30
    Sqrt = 31
    InverseSqrt = 32
    Determinant = 33
    MatrixInverse = 34
    Modf = 35
    ModfStruct = 36
    FMin = 37
    UMin = 38
    SMin = 39
    FMax = 40
    UMax = 41
    SMax = 42
    FClamp = 43
    UClamp = 44
    SClamp = 45
    FMix = 46
    IMix = 47
    Step = 48
    SmoothStep = 49
    Fma = 50
    Frexp = 51
    FrexpStruct = 52
    Ldexp = 53
    PackSnorm4x8 = 54
    PackUnorm4x8 = 55
    PackSnorm2x16 = 56
    PackUnorm2x16 = 57
    PackHalf2x16 = 58
    PackDouble2x32 = 59
    UnpackSnorm2x16 = 60
    UnpackUnorm2x16 = 61
    UnpackHalf2x16 = 62
    UnpackSnorm4x8 = 63
    UnpackUnorm4x8 = 64
    UnpackDouble2x32 = 65
    Length = 66
    Distance = 67
    Cross = 68
    Normalize = 69
    FaceForward = 70
    Reflect = 71
    Refract = 72
    FindILsb = 73
    FindSMsb = 74
    FindUMsb = 75
    InterpolateAtCentroid = 76
    InterpolateAtSample = 77
    InterpolateAtOffset = 78
    NMin = 79
    NMax = 80
    NClamp = 81


EXECUTION_MODEL_NAMES = {
    0: "Vertex", 1: "TessellationControl", 2: "TessellationEvaluation", 3: "Geometry", 4: "Fragment", 5: "GLCompute",
    6: "Kernel", 5267: "TaskNV", 5268: "MeshNV", 5313: "RayGenerationKHR", 5314: "IntersectionKHR", 5315: "AnyHitKHR",
    5316: "ClosestHitKHR", 5317: "MissKHR", 5318: "CallableKHR", 5364: "TaskEXT", 5365: "MeshEXT",
}

EXECUTION_MODE_NAMES = {
    0: "Invocations", 1: "SpacingEqual", 2: "SpacingFractionalEven", 3: "SpacingFractionalOdd", 4: "VertexOrderCw",
    5: "VertexOrderCcw", 6: "PixelCenterInteger", 7: "OriginUpperLeft", 8: "OriginLowerLeft", 9: "EarlyFragmentTests",
    10: "PointMode", 11: "Xfb", 12: "DepthReplacing", 14: "DepthGreater", 15: "DepthLess", 16: "DepthUnchanged",
    17: "LocalSize", 18: "LocalSizeHint", 19: "InputPoints", 20: "InputLines", 21: "InputLinesAdjacency",
    22: "Triangles", 23: "InputTrianglesAdjacency", 24: "Quads", 25: "Isolines", 26: "OutputVertices",
    27: "OutputPoints", 28: "OutputLineStrip", 29: "OutputTriangleStrip", 30: "VecTypeHint", 31: "ContractionOff",
    33: "Initializer", 34: "Finalizer", 35: "SubgroupSize", 36: "SubgroupsPerWorkgroup", 37: "SubgroupsPerWorkgroupId",
    38: "LocalSizeId", 39: "LocalSizeHintId", 4169: "NonCoherentColorAttachmentReadEXT",
    4170: "NonCoherentDepthAttachmentReadEXT", 4171: "NonCoherentStencilAttachmentReadEXT",
    4421: "SubgroupUniformControlFlowKHR", 4446: "PostDepthCoverage", 4459: "DenormPreserve", 4460: "DenormFlushToZero",
    4461: "SignedZeroInfNanPreserve", 4462: "RoundingModeRTE", 4463: "RoundingModeRTZ",
    4489: "NonCoherentTileAttachmentReadQCOM", 4490: "TileShadingRateQCOM", 5017: "EarlyAndLateFragmentTestsAMD",
    5027: "StencilRefReplacingEXT", 5069: "CoalescingAMDX", 5070: "IsApiEntryAMDX", 5071: "MaxNodeRecursionAMDX",
    5072: "StaticNumWorkgroupsAMDX", 5073: "ShaderIndexAMDX", 5077: "MaxNumWorkgroupsAMDX",
    5079: "StencilRefUnchangedFrontAMD", 5080: "StencilRefGreaterFrontAMD", 5081: "StencilRefLessFrontAMD",
    5082: "StencilRefUnchangedBackAMD", 5083: "StencilRefGreaterBackAMD", 5084: "StencilRefLessBackAMD",
    5088: "QuadDerivativesKHR", 5089: "RequireFullQuadsKHR", 5102: "SharesInputWithAMDX", 5157: "ArithmeticPoisonKHR",
    5269: "OutputLinesEXT", 5270: "OutputPrimitivesEXT", 5289: "DerivativeGroupQuadsKHR",
    5290: "DerivativeGroupLinearKHR", 5298: "OutputTrianglesEXT", 5366: "PixelInterlockOrderedEXT",
    5367: "PixelInterlockUnorderedEXT", 5368: "SampleInterlockOrderedEXT", 5369: "SampleInterlockUnorderedEXT",
    5370: "ShadingRateInterlockOrderedEXT", 5371: "ShadingRateInterlockUnorderedEXT", 5427: "Shader64BitIndexingEXT",
    5618: "SharedLocalMemorySizeINTEL", 5620: "RoundingModeRTPINTEL", 5621: "RoundingModeRTNINTEL",
    5622: "FloatingPointModeALTINTEL", 5623: "FloatingPointModeIEEEINTEL", 5893: "MaxWorkgroupSizeINTEL",
    5894: "MaxWorkDimINTEL", 5895: "NoGlobalOffsetINTEL", 5896: "NumSIMDWorkitemsINTEL",
    5903: "SchedulerTargetFmaxMhzINTEL", 6023: "MaximallyReconvergesKHR", 6028: "FPFastMathDefault",
    6154: "StreamingInterfaceINTEL", 6160: "RegisterMapInterfaceINTEL", 6417: "NamedBarrierCountINTEL",
    6461: "MaximumRegistersINTEL", 6462: "MaximumRegistersIdINTEL", 6463: "NamedMaximumRegistersINTEL",
}

STORAGE_CLASS_NAMES = {
    0: "UniformConstant", 1: "Input", 2: "Uniform", 3: "Output", 4: "Workgroup", 5: "CrossWorkgroup", 6: "Private",
    7: "Function", 8: "Generic", 9: "PushConstant", 10: "AtomicCounter", 11: "Image", 12: "StorageBuffer",
    4172: "TileImageEXT", 4491: "TileAttachmentQCOM", 5068: "NodePayloadAMDX", 5328: "CallableDataKHR",
    5329: "IncomingCallableDataKHR", 5338: "RayPayloadKHR", 5339: "HitAttributeKHR", 5342: "IncomingRayPayloadKHR",
    5343: "ShaderRecordBufferKHR", 5349: "PhysicalStorageBuffer", 5385: "HitObjectAttributeNV",
    5402: "TaskPayloadWorkgroupEXT", 5411: "HitObjectAttributeEXT", 5605: "CodeSectionINTEL", 5936: "DeviceOnlyALTERA",
    5937: "HostOnlyALTERA",
}

DIM_NAMES = {
    0: "1D", 1: "2D", 2: "3D", 3: "Cube", 4: "Rect", 5: "Buffer", 6: "SubpassData", 4173: "TileImageDataEXT",
}

IMAGE_FORMAT_NAMES = {
    0: "Unknown", 1: "Rgba32f", 2: "Rgba16f", 3: "R32f", 4: "Rgba8", 5: "Rgba8Snorm", 6: "Rg32f", 7: "Rg16f",
    8: "R11fG11fB10f", 9: "R16f", 10: "Rgba16", 11: "Rgb10A2", 12: "Rg16", 13: "Rg8", 14: "R16", 15: "R8",
    16: "Rgba16Snorm", 17: "Rg16Snorm", 18: "Rg8Snorm", 19: "R16Snorm", 20: "R8Snorm", 21: "Rgba32i", 22: "Rgba16i",
    23: "Rgba8i", 24: "R32i", 25: "Rg32i", 26: "Rg16i", 27: "Rg8i", 28: "R16i", 29: "R8i", 30: "Rgba32ui",
    31: "Rgba16ui", 32: "Rgba8ui", 33: "R32ui", 34: "Rgb10a2ui", 35: "Rg32ui", 36: "Rg16ui", 37: "Rg8ui", 38: "R16ui",
    39: "R8ui", 40: "R64ui", 41: "R64i",
}

DECORATION_NAMES = {
    0: "RelaxedPrecision", 1: "SpecId", 2: "Block", 3: "BufferBlock", 4: "RowMajor", 5: "ColMajor", 6: "ArrayStride",
    7: "MatrixStride", 8: "GLSLShared", 9: "GLSLPacked", 10: "CPacked", 11: "BuiltIn", 13: "NoPerspective", 14: "Flat",
    15: "Patch", 16: "Centroid", 17: "Sample", 18: "Invariant", 19: "Restrict", 20: "Aliased", 21: "Volatile",
    22: "Constant", 23: "Coherent", 24: "NonWritable", 25: "NonReadable", 26: "Uniform", 27: "UniformId",
    28: "SaturatedConversion", 29: "Stream", 30: "Location", 31: "Component", 32: "Index", 33: "Binding",
    34: "DescriptorSet", 35: "Offset", 36: "XfbBuffer", 37: "XfbStride", 38: "FuncParamAttr", 39: "FPRoundingMode",
    40: "FPFastMathMode", 41: "LinkageAttributes", 42: "NoContraction", 43: "InputAttachmentIndex", 44: "Alignment",
    45: "MaxByteOffset", 46: "AlignmentId", 47: "MaxByteOffsetId", 4216: "SaturatedToLargestFloat8NormalConversionEXT",
    4469: "NoSignedWrap", 4470: "NoUnsignedWrap", 4487: "WeightTextureQCOM", 4488: "BlockMatchTextureQCOM",
    4499: "BlockMatchSamplerQCOM", 4999: "ExplicitInterpAMD", 5019: "NodeSharesPayloadLimitsWithAMDX",
    5020: "NodeMaxPayloadsAMDX", 5078: "TrackFinishWritingAMDX", 5091: "PayloadNodeNameAMDX",
    5098: "PayloadNodeBaseIndexAMDX", 5099: "PayloadNodeSparseArrayAMDX", 5100: "PayloadNodeArraySizeAMDX",
    5105: "PayloadDispatchIndirectAMDX", 5124: "ArrayStrideIdEXT", 5125: "OffsetIdEXT", 5145: "UTFEncodedKHR",
    5248: "OverrideCoverageNV", 5250: "PassthroughNV", 5252: "ViewportRelativeNV", 5256: "SecondaryViewportRelativeNV",
    5271: "PerPrimitiveEXT", 5272: "PerViewNV", 5273: "PerTaskNV", 5285: "PerVertexKHR", 5300: "NonUniform",
    5355: "RestrictPointer", 5356: "AliasedPointer", 5358: "MemberOffsetNV", 5386: "HitObjectShaderRecordBufferNV",
    5389: "HitObjectShaderRecordBufferEXT", 5397: "BankNV", 5398: "BindlessSamplerNV", 5399: "BindlessImageNV",
    5400: "BoundSamplerNV", 5401: "BoundImageNV", 5599: "SIMTCallINTEL", 5602: "ReferencedIndirectlyINTEL",
    5607: "ClobberINTEL", 5608: "SideEffectsINTEL", 5624: "VectorComputeVariableINTEL", 5625: "FuncParamIOKindINTEL",
    5626: "VectorComputeFunctionINTEL", 5627: "StackCallINTEL", 5628: "GlobalVariableOffsetINTEL",
    5634: "CounterBuffer", 5635: "UserSemantic", 5636: "UserTypeGOOGLE", 5822: "FunctionRoundingModeINTEL",
    5823: "FunctionDenormModeINTEL", 5825: "RegisterALTERA", 5826: "MemoryALTERA", 5827: "NumbanksALTERA",
    5828: "BankwidthALTERA", 5829: "MaxPrivateCopiesALTERA", 5830: "SinglepumpALTERA", 5831: "DoublepumpALTERA",
    5832: "MaxReplicatesALTERA", 5833: "SimpleDualPortALTERA", 5834: "MergeALTERA", 5835: "BankBitsALTERA",
    5836: "ForcePow2DepthALTERA", 5883: "StridesizeALTERA", 5884: "WordsizeALTERA", 5885: "TrueDualPortALTERA",
    5899: "BurstCoalesceALTERA", 5900: "CacheSizeALTERA", 5901: "DontStaticallyCoalesceALTERA", 5902: "PrefetchALTERA",
    5905: "StallEnableALTERA", 5907: "FuseLoopsInFunctionALTERA", 5909: "MathOpDSPModeALTERA", 5914: "AliasScopeINTEL",
    5915: "NoAliasINTEL", 5917: "InitiationIntervalALTERA", 5918: "MaxConcurrencyALTERA", 5919: "PipelineEnableALTERA",
    5921: "BufferLocationALTERA", 5944: "IOPipeStorageALTERA", 6080: "FunctionFloatingPointModeINTEL",
    6085: "SingleElementVectorINTEL", 6087: "VectorComputeCallableFunctionINTEL", 6140: "MediaBlockIOINTEL",
    6151: "StallFreeALTERA", 6170: "FPMaxErrorDecorationINTEL", 6172: "LatencyControlLabelALTERA",
    6173: "LatencyControlConstraintALTERA", 6175: "ConduitKernelArgumentALTERA",
    6176: "RegisterMapKernelArgumentALTERA", 6177: "MMHostInterfaceAddressWidthALTERA",
    6178: "MMHostInterfaceDataWidthALTERA", 6179: "MMHostInterfaceLatencyALTERA",
    6180: "MMHostInterfaceReadWriteModeALTERA", 6181: "MMHostInterfaceMaxBurstALTERA",
    6182: "MMHostInterfaceWaitRequestALTERA", 6183: "StableKernelArgumentALTERA", 6188: "HostAccessINTEL",
    6190: "InitModeALTERA", 6191: "ImplementInRegisterMapALTERA", 6247: "ConditionalINTEL",
    6442: "CacheControlLoadINTEL", 6443: "CacheControlStoreINTEL",
}

BUILTIN_NAMES = {
    0: "Position", 1: "PointSize", 3: "ClipDistance", 4: "CullDistance", 5: "VertexId", 6: "InstanceId",
    7: "PrimitiveId", 8: "InvocationId", 9: "Layer", 10: "ViewportIndex", 11: "TessLevelOuter", 12: "TessLevelInner",
    13: "TessCoord", 14: "PatchVertices", 15: "FragCoord", 16: "PointCoord", 17: "FrontFacing", 18: "SampleId",
    19: "SamplePosition", 20: "SampleMask", 22: "FragDepth", 23: "HelperInvocation", 24: "NumWorkgroups",
    25: "WorkgroupSize", 26: "WorkgroupId", 27: "LocalInvocationId", 28: "GlobalInvocationId",
    29: "LocalInvocationIndex", 30: "WorkDim", 31: "GlobalSize", 32: "EnqueuedWorkgroupSize", 33: "GlobalOffset",
    34: "GlobalLinearId", 36: "SubgroupSize", 37: "SubgroupMaxSize", 38: "NumSubgroups", 39: "NumEnqueuedSubgroups",
    40: "SubgroupId", 41: "SubgroupLocalInvocationId", 42: "VertexIndex", 43: "InstanceIndex", 4160: "CoreIDARM",
    4161: "CoreCountARM", 4162: "CoreMaxIDARM", 4163: "WarpIDARM", 4164: "WarpMaxIDARM", 4416: "SubgroupEqMask",
    4417: "SubgroupGeMask", 4418: "SubgroupGtMask", 4419: "SubgroupLeMask", 4420: "SubgroupLtMask", 4424: "BaseVertex",
    4425: "BaseInstance", 4426: "DrawIndex", 4432: "PrimitiveShadingRateKHR", 4438: "DeviceIndex", 4440: "ViewIndex",
    4444: "ShadingRateKHR", 4492: "TileOffsetQCOM", 4493: "TileDimensionQCOM", 4494: "TileApronSizeQCOM",
    4992: "BaryCoordNoPerspAMD", 4993: "BaryCoordNoPerspCentroidAMD", 4994: "BaryCoordNoPerspSampleAMD",
    4995: "BaryCoordSmoothAMD", 4996: "BaryCoordSmoothCentroidAMD", 4997: "BaryCoordSmoothSampleAMD",
    4998: "BaryCoordPullModelAMD", 5014: "FragStencilRefEXT", 5021: "RemainingRecursionLevelsAMDX",
    5073: "ShaderIndexAMDX", 5122: "SamplerHeapEXT", 5123: "ResourceHeapEXT", 5253: "ViewportMaskNV",
    5257: "SecondaryPositionNV", 5258: "SecondaryViewportMaskNV", 5261: "PositionPerViewNV",
    5262: "ViewportMaskPerViewNV", 5264: "FullyCoveredEXT", 5274: "TaskCountNV", 5275: "PrimitiveCountNV",
    5276: "PrimitiveIndicesNV", 5277: "ClipDistancePerViewNV", 5278: "CullDistancePerViewNV", 5279: "LayerPerViewNV",
    5280: "MeshViewCountNV", 5281: "MeshViewIndicesNV", 5286: "BaryCoordKHR", 5287: "BaryCoordNoPerspKHR",
    5292: "FragSizeEXT", 5293: "FragInvocationCountEXT", 5294: "PrimitivePointIndicesEXT",
    5295: "PrimitiveLineIndicesEXT", 5296: "PrimitiveTriangleIndicesEXT", 5299: "CullPrimitiveEXT", 5319: "LaunchIdKHR",
    5320: "LaunchSizeKHR", 5321: "WorldRayOriginKHR", 5322: "WorldRayDirectionKHR", 5323: "ObjectRayOriginKHR",
    5324: "ObjectRayDirectionKHR", 5325: "RayTminKHR", 5326: "RayTmaxKHR", 5327: "InstanceCustomIndexKHR",
    5330: "ObjectToWorldKHR", 5331: "WorldToObjectKHR", 5332: "HitTNV", 5333: "HitKindKHR", 5334: "CurrentRayTimeNV",
    5335: "HitTriangleVertexPositionsKHR", 5337: "HitMicroTriangleVertexPositionsNV",
    5344: "HitMicroTriangleVertexBarycentricsNV", 5351: "IncomingRayFlagsKHR", 5352: "RayGeometryIndexKHR",
    5359: "HitIsSphereNV", 5360: "HitIsLSSNV", 5361: "HitSpherePositionNV", 5374: "WarpsPerSMNV", 5375: "SMCountNV",
    5376: "WarpIDNV", 5377: "SMIDNV", 5396: "HitLSSPositionsNV", 5405: "HitKindFrontFacingMicroTriangleNV",
    5406: "HitKindBackFacingMicroTriangleNV", 5420: "HitSphereRadiusNV", 5421: "HitLSSRadiiNV", 5436: "ClusterIDNV",
    6021: "CullMaskKHR",
}

CAPABILITY_NAMES = {
    0: "Matrix", 1: "Shader", 2: "Geometry", 3: "Tessellation", 4: "Addresses", 5: "Linkage", 6: "Kernel",
    7: "Vector16", 8: "Float16Buffer", 9: "Float16", 10: "Float64", 11: "Int64", 12: "Int64Atomics", 13: "ImageBasic",
    14: "ImageReadWrite", 15: "ImageMipmap", 17: "Pipes", 18: "Groups", 19: "DeviceEnqueue", 20: "LiteralSampler",
    21: "AtomicStorage", 22: "Int16", 23: "TessellationPointSize", 24: "GeometryPointSize", 25: "ImageGatherExtended",
    27: "StorageImageMultisample", 28: "UniformBufferArrayDynamicIndexing", 29: "SampledImageArrayDynamicIndexing",
    30: "StorageBufferArrayDynamicIndexing", 31: "StorageImageArrayDynamicIndexing", 32: "ClipDistance",
    33: "CullDistance", 34: "ImageCubeArray", 35: "SampleRateShading", 36: "ImageRect", 37: "SampledRect",
    38: "GenericPointer", 39: "Int8", 40: "InputAttachment", 41: "SparseResidency", 42: "MinLod", 43: "Sampled1D",
    44: "Image1D", 45: "SampledCubeArray", 46: "SampledBuffer", 47: "ImageBuffer", 48: "ImageMSArray",
    49: "StorageImageExtendedFormats", 50: "ImageQuery", 51: "DerivativeControl", 52: "InterpolationFunction",
    53: "TransformFeedback", 54: "GeometryStreams", 55: "StorageImageReadWithoutFormat",
    56: "StorageImageWriteWithoutFormat", 57: "MultiViewport", 58: "SubgroupDispatch", 59: "NamedBarrier",
    60: "PipeStorage", 61: "GroupNonUniform", 62: "GroupNonUniformVote", 63: "GroupNonUniformArithmetic",
    64: "GroupNonUniformBallot", 65: "GroupNonUniformShuffle", 66: "GroupNonUniformShuffleRelative",
    67: "GroupNonUniformClustered", 68: "GroupNonUniformQuad", 69: "ShaderLayer", 70: "ShaderViewportIndex",
    71: "UniformDecoration", 4165: "CoreBuiltinsARM", 4166: "TileImageColorReadAccessEXT",
    4167: "TileImageDepthReadAccessEXT", 4168: "TileImageStencilReadAccessEXT", 4174: "TensorsARM",
    4175: "StorageTensorArrayDynamicIndexingARM", 4176: "StorageTensorArrayNonUniformIndexingARM", 4191: "GraphARM",
    4201: "CooperativeMatrixLayoutsARM", 4212: "Float8EXT", 4213: "Float8CooperativeMatrixEXT",
    4422: "FragmentShadingRateKHR", 4423: "SubgroupBallotKHR", 4427: "DrawParameters",
    4428: "WorkgroupMemoryExplicitLayoutKHR", 4429: "WorkgroupMemoryExplicitLayout8BitAccessKHR",
    4430: "WorkgroupMemoryExplicitLayout16BitAccessKHR", 4431: "SubgroupVoteKHR", 4433: "StorageBuffer16BitAccess",
    4434: "UniformAndStorageBuffer16BitAccess", 4435: "StoragePushConstant16", 4436: "StorageInputOutput16",
    4437: "DeviceGroup", 4439: "MultiView", 4441: "VariablePointersStorageBuffer", 4442: "VariablePointers",
    4445: "AtomicStorageOps", 4447: "SampleMaskPostDepthCoverage", 4448: "StorageBuffer8BitAccess",
    4449: "UniformAndStorageBuffer8BitAccess", 4450: "StoragePushConstant8", 4464: "DenormPreserve",
    4465: "DenormFlushToZero", 4466: "SignedZeroInfNanPreserve", 4467: "RoundingModeRTE", 4468: "RoundingModeRTZ",
    4471: "RayQueryProvisionalKHR", 4472: "RayQueryKHR", 4473: "UntypedPointersKHR",
    4478: "RayTraversalPrimitiveCullingKHR", 4479: "RayTracingKHR", 4484: "TextureSampleWeightedQCOM",
    4485: "TextureBoxFilterQCOM", 4486: "TextureBlockMatchQCOM", 4495: "TileShadingQCOM",
    4496: "CooperativeMatrixConversionQCOM", 4498: "TextureBlockMatch2QCOM", 5008: "Float16ImageAMD",
    5009: "ImageGatherBiasLodAMD", 5010: "FragmentMaskAMD", 5013: "StencilExportEXT", 5015: "ImageReadWriteLodAMD",
    5016: "Int64ImageEXT", 5055: "ShaderClockKHR", 5067: "ShaderEnqueueAMDX", 5087: "QuadControlKHR",
    5112: "Int4TypeINTEL", 5114: "Int4CooperativeMatrixINTEL", 5116: "BFloat16TypeKHR", 5117: "BFloat16DotProductKHR",
    5118: "BFloat16CooperativeMatrixKHR", 5120: "AbortKHR", 5128: "DescriptorHeapEXT", 5146: "ConstantDataKHR",
    5156: "PoisonFreezeKHR", 5249: "SampleMaskOverrideCoverageNV", 5251: "GeometryShaderPassthroughNV",
    5254: "ShaderViewportIndexLayerEXT", 5255: "ShaderViewportMaskNV", 5259: "ShaderStereoViewNV",
    5260: "PerViewAttributesNV", 5265: "FragmentFullyCoveredEXT", 5266: "MeshShadingNV", 5282: "ImageFootprintNV",
    5283: "MeshShadingEXT", 5284: "FragmentBarycentricKHR", 5288: "ComputeDerivativeGroupQuadsKHR",
    5291: "FragmentDensityEXT", 5297: "GroupNonUniformPartitionedEXT", 5301: "ShaderNonUniform",
    5302: "RuntimeDescriptorArray", 5303: "InputAttachmentArrayDynamicIndexing",
    5304: "UniformTexelBufferArrayDynamicIndexing", 5305: "StorageTexelBufferArrayDynamicIndexing",
    5306: "UniformBufferArrayNonUniformIndexing", 5307: "SampledImageArrayNonUniformIndexing",
    5308: "StorageBufferArrayNonUniformIndexing", 5309: "StorageImageArrayNonUniformIndexing",
    5310: "InputAttachmentArrayNonUniformIndexing", 5311: "UniformTexelBufferArrayNonUniformIndexing",
    5312: "StorageTexelBufferArrayNonUniformIndexing", 5336: "RayTracingPositionFetchKHR", 5340: "RayTracingNV",
    5341: "RayTracingMotionBlurNV", 5345: "VulkanMemoryModel", 5346: "VulkanMemoryModelDeviceScope",
    5347: "PhysicalStorageBufferAddresses", 5350: "ComputeDerivativeGroupLinearKHR", 5353: "RayTracingProvisionalKHR",
    5357: "CooperativeMatrixNV", 5363: "FragmentShaderSampleInterlockEXT",
    5372: "FragmentShaderShadingRateInterlockEXT", 5373: "ShaderSMBuiltinsNV", 5378: "FragmentShaderPixelInterlockEXT",
    5379: "DemoteToHelperInvocation", 5380: "DisplacementMicromapNV", 5381: "RayTracingOpacityMicromapEXT",
    5383: "ShaderInvocationReorderNV", 5388: "ShaderInvocationReorderEXT", 5390: "BindlessTextureNV",
    5391: "RayQueryPositionFetchKHR", 5394: "CooperativeVectorNV", 5404: "AtomicFloat16VectorNV",
    5409: "RayTracingDisplacementMicromapNV", 5414: "RawAccessChainsNV", 5418: "RayTracingSpheresGeometryNV",
    5419: "RayTracingLinearSweptSpheresGeometryNV", 5423: "PushConstantBanksNV", 5425: "LongVectorEXT",
    5426: "Shader64BitIndexingEXT", 5430: "CooperativeMatrixReductionsNV", 5431: "CooperativeMatrixConversionsNV",
    5432: "CooperativeMatrixPerElementOperationsNV", 5433: "CooperativeMatrixTensorAddressingNV",
    5434: "CooperativeMatrixBlockLoadsNV", 5435: "CooperativeVectorTrainingNV",
    5437: "RayTracingClusterAccelerationStructureNV", 5439: "TensorAddressingNV", 5568: "SubgroupShuffleINTEL",
    5569: "SubgroupBufferBlockIOINTEL", 5570: "SubgroupImageBlockIOINTEL", 5579: "SubgroupImageMediaBlockIOINTEL",
    5582: "RoundToInfinityINTEL", 5583: "FloatingPointModeINTEL", 5584: "IntegerFunctions2INTEL",
    5603: "FunctionPointersINTEL", 5604: "IndirectReferencesINTEL", 5606: "AsmINTEL", 5612: "AtomicFloat32MinMaxEXT",
    5613: "AtomicFloat64MinMaxEXT", 5616: "AtomicFloat16MinMaxEXT", 5617: "VectorComputeINTEL", 5619: "VectorAnyINTEL",
    5629: "ExpectAssumeKHR", 5696: "SubgroupAvcMotionEstimationINTEL", 5697: "SubgroupAvcMotionEstimationIntraINTEL",
    5698: "SubgroupAvcMotionEstimationChromaINTEL", 5817: "VariableLengthArrayINTEL", 5821: "FunctionFloatControlINTEL",
    5824: "FPGAMemoryAttributesALTERA", 5837: "FPFastMathModeINTEL", 5844: "ArbitraryPrecisionIntegersALTERA",
    5845: "ArbitraryPrecisionFloatingPointALTERA", 5886: "UnstructuredLoopControlsINTEL",
    5888: "FPGALoopControlsALTERA", 5892: "KernelAttributesINTEL", 5897: "FPGAKernelAttributesINTEL",
    5898: "FPGAMemoryAccessesALTERA", 5904: "FPGAClusterAttributesALTERA", 5906: "LoopFuseALTERA",
    5908: "FPGADSPControlALTERA", 5910: "MemoryAccessAliasingINTEL", 5916: "FPGAInvocationPipeliningAttributesALTERA",
    5920: "FPGABufferLocationALTERA", 5922: "ArbitraryPrecisionFixedPointALTERA", 5935: "USMStorageClassesALTERA",
    5939: "RuntimeAlignedAttributeALTERA", 5943: "IOPipesALTERA", 5945: "BlockingPipesALTERA", 5948: "FPGARegALTERA",
    6016: "DotProductInputAll", 6017: "DotProductInput4x8Bit", 6018: "DotProductInput4x8BitPacked", 6019: "DotProduct",
    6020: "RayCullMaskKHR", 6022: "CooperativeMatrixKHR", 6024: "ReplicatedCompositesEXT", 6025: "BitInstructions",
    6026: "GroupNonUniformRotateKHR", 6029: "FloatControls2", 6030: "FMAKHR", 6033: "AtomicFloat32AddEXT",
    6034: "AtomicFloat64AddEXT", 6089: "LongCompositesINTEL", 6094: "OptNoneEXT", 6095: "AtomicFloat16AddEXT",
    6114: "DebugInfoModuleINTEL", 6115: "BFloat16ConversionINTEL", 6141: "SplitBarrierINTEL",
    6144: "ArithmeticFenceEXT", 6150: "FPGAClusterAttributesV2ALTERA", 6161: "FPGAKernelAttributesv2INTEL",
    6162: "TaskSequenceALTERA", 6169: "FPMaxErrorINTEL", 6171: "FPGALatencyControlALTERA",
    6174: "FPGAArgumentInterfacesALTERA", 6187: "GlobalVariableHostAccessINTEL",
    6189: "GlobalVariableFPGADecorationsALTERA", 6220: "SubgroupBufferPrefetchINTEL", 6228: "Subgroup2DBlockIOINTEL",
    6229: "Subgroup2DBlockTransformINTEL", 6230: "Subgroup2DBlockTransposeINTEL",
    6236: "SubgroupMatrixMultiplyAccumulateINTEL", 6241: "TernaryBitwiseFunctionINTEL",
    6243: "UntypedVariableLengthArrayINTEL", 6245: "SpecConditionalINTEL", 6246: "FunctionVariantsINTEL",
    6400: "GroupUniformArithmeticKHR", 6425: "TensorFloat32RoundingINTEL", 6427: "MaskedGatherScatterINTEL",
    6441: "CacheControlsINTEL", 6460: "RegisterLimitsINTEL", 6528: "BindlessImagesINTEL",
    6912: "DotProductFloat16AccFloat32VALVE", 6913: "DotProductFloat16AccFloat16VALVE",
    6914: "DotProductBFloat16AccVALVE", 6915: "DotProductFloat8AccFloat32VALVE",
}

TYPE_NAMES = {
    19: "Void", 20: "Bool", 21: "Int", 22: "Float", 23: "Vector", 24: "Matrix", 25: "Image", 26: "Sampler",
    27: "SampledImage", 28: "Array", 29: "RuntimeArray", 30: "Struct", 31: "Opaque", 32: "Pointer", 33: "Function",
    34: "Event", 35: "DeviceEvent", 36: "ReserveId", 37: "Queue", 38: "Pipe", 39: "ForwardPointer", 322: "PipeStorage",
    327: "NamedBarrier", 4163: "TensorARM", 4190: "GraphARM", 4417: "UntypedPointerKHR", 4456: "CooperativeMatrixKHR",
    4472: "RayQueryKHR", 5076: "NodePayloadArrayAMDX", 5115: "BufferEXT", 5281: "HitObjectNV", 5288: "VectorIdEXT",
    5313: "HitObjectEXT", 5341: "AccelerationStructureKHR", 5358: "CooperativeMatrixNV", 5370: "TensorLayoutNV",
    5371: "TensorViewNV", 5700: "VmeImageINTEL", 5701: "AvcImePayloadINTEL", 5702: "AvcRefPayloadINTEL",
    5703: "AvcSicPayloadINTEL", 5704: "AvcMcePayloadINTEL", 5705: "AvcMceResultINTEL", 5706: "AvcImeResultINTEL",
    5707: "AvcImeResultSingleReferenceStreamoutINTEL", 5708: "AvcImeResultDualReferenceStreamoutINTEL",
    5709: "AvcImeSingleReferenceStreaminINTEL", 5710: "AvcImeDualReferenceStreaminINTEL", 5711: "AvcRefResultINTEL",
    5712: "AvcSicResultINTEL", 6086: "BufferSurfaceINTEL", 6090: "StructContinuedINTEL", 6199: "TaskSequenceALTERA",
}

# By opcode: the fewest words that the instruction can have, and a letter for each operand. `t` is the result's type,
# `r` the result, `i` an id, `l` a literal word and `*` any number of ids. `x` ends the list where an operand's width
# varies, as a string's does.
OPERANDS = {
    0: (1, ""), 1: (3, "tr"), 2: (2, "x"), 3: (3, "llix"), 4: (2, "x"), 5: (3, "ix"), 6: (4, "ilx"), 7: (3, "rx"),
    8: (4, "ill"), 10: (2, "x"), 11: (3, "rx"), 12: (5, "tril*"), 14: (3, "ll"), 15: (4, "lix"), 16: (3, "ix"),
    17: (2, "l"), 19: (2, "r"), 20: (2, "r"), 21: (4, "rll"), 22: (3, "rll"), 23: (4, "ril"), 24: (4, "ril"),
    25: (9, "rilllllll"), 26: (2, "r"), 27: (3, "ri"), 28: (4, "rii"), 29: (3, "ri"), 30: (2, "r*"), 31: (3, "rx"),
    32: (4, "rli"), 33: (3, "ri*"), 34: (2, "r"), 35: (2, "r"), 36: (2, "r"), 37: (2, "r"), 38: (3, "rl"),
    39: (3, "il"), 41: (3, "tr"), 42: (3, "tr"), 43: (4, "trx"), 44: (3, "tr*"), 45: (6, "trlll"), 46: (3, "tr"),
    48: (3, "tr"), 49: (3, "tr"), 50: (4, "trx"), 51: (3, "tr*"), 52: (4, "trl"), 54: (5, "trli"), 55: (3, "tr"),
    56: (1, ""), 57: (4, "tri*"), 59: (4, "trli"), 60: (6, "triii"), 61: (4, "trix"), 62: (3, "iix"), 63: (3, "iix"),
    64: (4, "iiix"), 65: (4, "tri*"), 66: (4, "tri*"), 67: (5, "trii*"), 68: (5, "tril"), 69: (4, "tri"),
    70: (5, "trii*"), 71: (3, "ix"), 72: (4, "ilx"), 73: (2, "r"), 74: (2, "i*"), 75: (2, "ix"), 77: (5, "trii"),
    78: (6, "triii"), 79: (5, "triix"), 80: (3, "tr*"), 81: (4, "trix"), 82: (5, "triix"), 83: (4, "tri"),
    84: (4, "tri"), 86: (5, "trii"), 87: (5, "triix"), 88: (6, "triix"), 89: (6, "triiix"), 90: (7, "triiix"),
    91: (5, "triix"), 92: (6, "triix"), 93: (6, "triiix"), 94: (7, "triiix"), 95: (5, "triix"), 96: (6, "triiix"),
    97: (6, "triiix"), 98: (5, "triix"), 99: (4, "iiix"), 100: (4, "tri"), 101: (4, "tri"), 102: (4, "tri"),
    103: (5, "trii"), 104: (4, "tri"), 105: (5, "trii"), 106: (4, "tri"), 107: (4, "tri"), 109: (4, "tri"),
    110: (4, "tri"), 111: (4, "tri"), 112: (4, "tri"), 113: (4, "tri"), 114: (4, "tri"), 115: (4, "tri"),
    116: (4, "tri"), 117: (4, "tri"), 118: (4, "tri"), 119: (4, "tri"), 120: (4, "tri"), 121: (4, "tri"),
    122: (4, "tri"), 123: (5, "tril"), 124: (4, "tri"), 126: (4, "tri"), 127: (4, "tri"), 128: (5, "trii"),
    129: (5, "trii"), 130: (5, "trii"), 131: (5, "trii"), 132: (5, "trii"), 133: (5, "trii"), 134: (5, "trii"),
    135: (5, "trii"), 136: (5, "trii"), 137: (5, "trii"), 138: (5, "trii"), 139: (5, "trii"), 140: (5, "trii"),
    141: (5, "trii"), 142: (5, "trii"), 143: (5, "trii"), 144: (5, "trii"), 145: (5, "trii"), 146: (5, "trii"),
    147: (5, "trii"), 148: (5, "trii"), 149: (5, "trii"), 150: (5, "trii"), 151: (5, "trii"), 152: (5, "trii"),
    154: (4, "tri"), 155: (4, "tri"), 156: (4, "tri"), 157: (4, "tri"), 158: (4, "tri"), 159: (4, "tri"),
    160: (4, "tri"), 161: (5, "trii"), 162: (5, "trii"), 163: (5, "trii"), 164: (5, "trii"), 165: (5, "trii"),
    166: (5, "trii"), 167: (5, "trii"), 168: (4, "tri"), 169: (6, "triii"), 170: (5, "trii"), 171: (5, "trii"),
    172: (5, "trii"), 173: (5, "trii"), 174: (5, "trii"), 175: (5, "trii"), 176: (5, "trii"), 177: (5, "trii"),
    178: (5, "trii"), 179: (5, "trii"), 180: (5, "trii"), 181: (5, "trii"), 182: (5, "trii"), 183: (5, "trii"),
    184: (5, "trii"), 185: (5, "trii"), 186: (5, "trii"), 187: (5, "trii"), 188: (5, "trii"), 189: (5, "trii"),
    190: (5, "trii"), 191: (5, "trii"), 194: (5, "trii"), 195: (5, "trii"), 196: (5, "trii"), 197: (5, "trii"),
    198: (5, "trii"), 199: (5, "trii"), 200: (4, "tri"), 201: (7, "triiii"), 202: (6, "triii"), 203: (6, "triii"),
    204: (4, "tri"), 205: (4, "tri"), 207: (4, "tri"), 208: (4, "tri"), 209: (4, "tri"), 210: (4, "tri"),
    211: (4, "tri"), 212: (4, "tri"), 213: (4, "tri"), 214: (4, "tri"), 215: (4, "tri"), 218: (1, ""), 219: (1, ""),
    220: (2, "i"), 221: (2, "i"), 224: (4, "iii"), 225: (3, "ii"), 227: (6, "triii"), 228: (5, "iiii"),
    229: (7, "triiii"), 230: (9, "triiiiii"), 231: (9, "triiiiii"), 232: (6, "triii"), 233: (6, "triii"),
    234: (7, "triiii"), 235: (7, "triiii"), 236: (7, "triiii"), 237: (7, "triiii"), 238: (7, "triiii"),
    239: (7, "triiii"), 240: (7, "triiii"), 241: (7, "triiii"), 242: (7, "triiii"), 245: (3, "tr*"), 246: (4, "iix"),
    247: (3, "il"), 248: (2, "r"), 249: (2, "i"), 250: (4, "iiix"), 251: (3, "iix"), 252: (1, ""), 253: (1, ""),
    254: (2, "i"), 255: (1, ""), 256: (3, "il"), 257: (3, "il"), 259: (9, "triiiiii"), 260: (4, "iii"),
    261: (5, "trii"), 262: (5, "trii"), 263: (6, "triii"), 264: (6, "trili"), 265: (6, "trili"), 266: (6, "trili"),
    267: (6, "trili"), 268: (6, "trili"), 269: (6, "trili"), 270: (6, "trili"), 271: (6, "trili"), 274: (7, "triiii"),
    275: (7, "triiii"), 276: (9, "triiiiii"), 277: (9, "triiiiii"), 278: (7, "triiii"), 279: (7, "triiii"),
    280: (5, "iiii"), 281: (5, "iiii"), 282: (4, "tri"), 283: (6, "triii"), 284: (6, "triii"), 285: (8, "triiiii"),
    286: (8, "triiiii"), 287: (6, "iiiii"), 288: (6, "iiiii"), 291: (7, "triiii"), 292: (13, "triiiiiiiiii*"),
    293: (8, "triiiii"), 294: (8, "triiiii"), 295: (7, "triiii"), 296: (7, "triiii"), 297: (2, "i"), 298: (2, "i"),
    299: (3, "tr"), 300: (4, "tri"), 301: (3, "ii"), 302: (4, "iii"), 303: (3, "tr"), 304: (6, "triii"),
    305: (5, "triix"), 306: (6, "triix"), 307: (6, "triiix"), 308: (7, "triiix"), 309: (5, "triix"), 310: (6, "triix"),
    311: (6, "triiix"), 312: (7, "triiix"), 313: (5, "triix"), 314: (6, "triiix"), 315: (6, "triiix"), 316: (4, "tri"),
    317: (1, ""), 318: (6, "triii"), 319: (4, "iii"), 320: (5, "triix"), 321: (4, "tri"), 322: (2, "r"),
    323: (6, "trlll"), 324: (4, "tri"), 325: (8, "triiiii"), 326: (7, "triiii"), 327: (2, "r"), 328: (4, "tri"),
    329: (4, "iii"), 330: (2, "x"), 331: (3, "ix"), 332: (3, "ix"), 333: (4, "tri"), 334: (5, "trii"), 335: (5, "trii"),
    336: (5, "trii"), 337: (6, "triii"), 338: (5, "trii"), 339: (5, "trii"), 340: (5, "trii"), 341: (6, "triii"),
    342: (6, "trili"), 343: (5, "trii"), 344: (5, "trii"), 345: (6, "triii"), 346: (6, "triii"), 347: (6, "triii"),
    348: (6, "triii"), 349: (6, "trilii"), 350: (6, "trilii"), 351: (6, "trilii"), 352: (6, "trilii"),
    353: (6, "trilii"), 354: (6, "trilii"), 355: (6, "trilii"), 356: (6, "trilii"), 357: (6, "trilii"),
    358: (6, "trilii"), 359: (6, "trilii"), 360: (6, "trilii"), 361: (6, "trilii"), 362: (6, "trilii"),
    363: (6, "trilii"), 364: (6, "trilii"), 365: (6, "triii"), 366: (6, "triii"), 400: (4, "tri"), 401: (5, "trii"),
    402: (5, "trii"), 403: (5, "trii"), 4160: (4, "trii"), 4161: (3, "tri"), 4162: (3, "tri"), 4163: (3, "riii"),
    4164: (5, "triix"), 4165: (4, "iiix"), 4166: (5, "trii"), 4181: (4, "trl"), 4182: (3, "ix"), 4183: (3, "tr"),
    4184: (4, "tri*"), 4185: (3, "ii*"), 4186: (1, ""), 4190: (3, "rl*"), 4416: (1, ""), 4417: (3, "rl"),
    4418: (4, "trlii"), 4419: (5, "trii*"), 4420: (5, "trii*"), 4421: (4, "tri"), 4422: (4, "tri"), 4423: (6, "triii*"),
    4424: (6, "triii*"), 4425: (6, "triil"), 4426: (3, "iiiii"), 4427: (6, "triii"), 4428: (4, "tri"), 4429: (4, "tri"),
    4430: (4, "tri"), 4431: (6, "triiii"), 4432: (5, "trii"), 4433: (5, "tril*"), 4434: (10, "triiiiiiix"),
    4445: (12, "iiiiiiiiiii"), 4446: (3, "ii"), 4447: (4, "tri"), 4448: (1, ""), 4449: (1, ""), 4450: (5, "triil"),
    4451: (5, "triil"), 4452: (5, "triil"), 4453: (6, "triiil"), 4454: (6, "triiil"), 4455: (6, "triiil"),
    4456: (7, "riiiii"), 4457: (5, "triiix"), 4458: (4, "iiiix"), 4459: (6, "triiil"), 4460: (4, "tri"),
    4461: (4, "tri"), 4462: (4, "tri"), 4463: (4, "tri"), 4472: (2, "r"), 4473: (9, "iiiiiiii"), 4474: (2, "i"),
    4475: (3, "ii"), 4476: (2, "i"), 4477: (4, "tri"), 4479: (5, "trii"), 4480: (6, "triii"), 4481: (6, "triii"),
    4482: (8, "triiiii"), 4483: (8, "triiiii"), 4497: (4, "tri"), 4500: (8, "triiiii"), 4501: (8, "triiiii"),
    4502: (8, "triiiii"), 4503: (8, "triiiii"), 4540: (4, "tri"), 4541: (4, "tri"), 4542: (5, "trii"),
    5000: (6, "trili"), 5001: (6, "trili"), 5002: (6, "trili"), 5003: (6, "trili"), 5004: (6, "trili"),
    5005: (6, "trili"), 5006: (6, "trili"), 5007: (6, "trili"), 5011: (5, "trii"), 5012: (6, "triii"), 5056: (4, "tri"),
    5074: (6, "triii"), 5075: (2, "i"), 5076: (3, "ri"), 5078: (4, "tri"), 5090: (4, "tri"), 5101: (5, "trii"),
    5103: (3, "rx"), 5104: (3, "rx"), 5110: (4, "tri"), 5111: (4, "tri"), 5115: (3, "rl"), 5119: (4, "tri"),
    5121: (3, "ii"), 5126: (7, "triiii"), 5127: (4, "ilx"), 5129: (4, "tri"), 5147: (3, "trx"), 5148: (3, "trx"),
    5158: (3, "tr"), 5159: (4, "tri"), 5249: (15, "iiiiiiiiiiiiii"), 5250: (14, "iiiiiiiiiiiii"), 5251: (8, "iiiiiii"),
    5252: (4, "tri"), 5253: (4, "tri"), 5254: (4, "tri"), 5255: (4, "tri"), 5256: (14, "iiiiiiiiiiiii"),
    5257: (4, "tri"), 5258: (4, "tri"), 5259: (2, "i"), 5260: (13, "iiiiiiiiiiii"), 5261: (14, "iiiiiiiiiiiii"),
    5262: (13, "iiiiiiiiiiii"), 5263: (7, "iiiiii"), 5264: (3, "ii"), 5265: (4, "tri"), 5266: (3, "ii"),
    5267: (4, "tri"), 5268: (4, "tri"), 5269: (4, "tri"), 5270: (4, "tri"), 5271: (4, "tri"), 5272: (4, "tri"),
    5273: (4, "tri"), 5274: (4, "tri"), 5275: (4, "tri"), 5276: (4, "tri"), 5277: (4, "tri"), 5278: (4, "tri"),
    5279: (2, "iii"), 5280: (3, "ii"), 5281: (2, "r"), 5283: (7, "triiiix"), 5288: (4, "rii"),
    5289: (12, "triiiiiiiiiil"), 5290: (7, "iiiiiii"), 5291: (4, "iii"), 5292: (15, "triiiiiiiiiiiiil"),
    5293: (4, "tri"), 5294: (4, "iiii"), 5295: (3, "ii"), 5296: (4, "tri"), 5299: (3, "ii"), 5300: (8, "triiiii"),
    5301: (8, "triiiii"), 5302: (5, "triix"), 5303: (4, "iiix"), 5304: (5, "iiii"), 5305: (8, "iiiiiii"),
    5306: (9, "iiiiiiii"), 5307: (4, "tri"), 5308: (4, "tri"), 5309: (3, "ii"), 5310: (3, "iiii"),
    5311: (13, "iiiiiiiiiiiiii"), 5312: (14, "iiiiiiiiiiiiiii"), 5313: (2, "r"), 5314: (3, "ii"), 5315: (2, "iii"),
    5316: (13, "iiiiiiiiiiii"), 5317: (14, "iiiiiiiiiiiii"), 5318: (2, "i"), 5319: (3, "ii"), 5320: (4, "tri"),
    5321: (3, "ii"), 5322: (4, "tri"), 5323: (4, "tri"), 5324: (4, "tri"), 5325: (4, "tri"), 5326: (4, "tri"),
    5327: (4, "tri"), 5328: (4, "tri"), 5329: (4, "tri"), 5330: (4, "tri"), 5331: (4, "tri"), 5332: (4, "tri"),
    5333: (4, "tri"), 5334: (5, "trii"), 5335: (1, ""), 5336: (1, ""), 5337: (12, "iiiiiiiiiii"),
    5338: (13, "iiiiiiiiiiii"), 5339: (13, "iiiiiiiiiiii"), 5340: (5, "trii"), 5341: (2, "r"), 5344: (3, "ii"),
    5345: (5, "trii"), 5346: (4, "tri"), 5347: (4, "tri"), 5348: (4, "tri"), 5349: (4, "tri"), 5350: (4, "tri"),
    5351: (4, "tri"), 5352: (4, "tri"), 5358: (6, "riiii"), 5359: (6, "triiix"), 5360: (5, "iiiix"), 5361: (6, "triii"),
    5362: (4, "tri"), 5364: (1, ""), 5365: (1, ""), 5366: (6, "trili"), 5367: (8, "triiix"), 5368: (6, "iiix"),
    5369: (5, "trii*"), 5370: (4, "rii"), 5371: (4, "rii*"), 5372: (3, "tr"), 5373: (4, "tri*"), 5374: (4, "tri*"),
    5375: (4, "tri*"), 5376: (5, "trii"), 5377: (3, "tr"), 5378: (4, "tri*"), 5379: (4, "tri*"), 5380: (1, ""),
    5381: (3, "tr"), 5382: (8, "triiiii"), 5384: (4, "tri*"), 5390: (4, "tri"), 5391: (4, "tri"), 5392: (4, "tri"),
    5393: (4, "tri"), 5394: (4, "tri"), 5395: (4, "tri"), 5396: (4, "tri"), 5397: (2, "l"), 5398: (7, "triiiil"),
    5427: (5, "trii"), 5428: (5, "trii"), 5429: (5, "trii"), 5430: (5, "trii"), 5431: (5, "trii"), 5432: (4, "tri"),
    5433: (4, "tri"), 5434: (4, "tri"), 5435: (4, "tri"), 5436: (4, "tri"), 5437: (4, "tri"), 5438: (5, "trii"),
    5439: (5, "trii"), 5571: (5, "trii"), 5572: (6, "triii"), 5573: (6, "triii"), 5574: (5, "trii"), 5575: (4, "tri"),
    5576: (3, "ii"), 5577: (5, "trii"), 5578: (4, "iii"), 5580: (7, "triiii"), 5581: (6, "iiiii"), 5585: (4, "tri"),
    5586: (4, "tri"), 5587: (5, "trii"), 5588: (5, "trii"), 5589: (5, "trii"), 5590: (5, "trii"), 5591: (5, "trii"),
    5592: (5, "trii"), 5593: (5, "trii"), 5594: (5, "trii"), 5595: (5, "trii"), 5596: (5, "trii"), 5597: (5, "trii"),
    5598: (5, "trii"), 5600: (4, "tri"), 5601: (3, "tr*"), 5609: (3, "rx"), 5610: (7, "triix"), 5611: (4, "tri*"),
    5614: (7, "triiii"), 5615: (7, "triiii"), 5630: (2, "i"), 5631: (5, "trii"), 5632: (3, "ix"), 5633: (4, "ilx"),
    5699: (5, "trii"), 5700: (3, "ri"), 5701: (2, "r"), 5702: (2, "r"), 5703: (2, "r"), 5704: (2, "r"), 5705: (2, "r"),
    5706: (2, "r"), 5707: (2, "r"), 5708: (2, "r"), 5709: (2, "r"), 5710: (2, "r"), 5711: (2, "r"), 5712: (2, "r"),
    5713: (5, "trii"), 5714: (5, "trii"), 5715: (5, "trii"), 5716: (5, "trii"), 5717: (5, "trii"), 5718: (5, "trii"),
    5719: (5, "trii"), 5720: (5, "trii"), 5721: (3, "tr"), 5722: (3, "tr"), 5723: (3, "tr"), 5724: (7, "triiii"),
    5725: (5, "trii"), 5726: (3, "tr"), 5727: (3, "tr"), 5728: (4, "tri"), 5729: (5, "trii"), 5730: (5, "trii"),
    5731: (6, "triii"), 5732: (4, "tri"), 5733: (4, "tri"), 5734: (4, "tri"), 5735: (4, "tri"), 5736: (4, "tri"),
    5737: (4, "tri"), 5738: (4, "tri"), 5739: (4, "tri"), 5740: (4, "tri"), 5741: (4, "tri"), 5742: (4, "tri"),
    5743: (4, "tri"), 5744: (4, "tri"), 5745: (4, "tri"), 5746: (6, "triii"), 5747: (6, "triii"), 5748: (6, "triii"),
    5749: (7, "triiii"), 5750: (5, "trii"), 5751: (7, "triiii"), 5752: (4, "tri"), 5753: (5, "trii"), 5754: (4, "tri"),
    5755: (5, "trii"), 5756: (5, "trii"), 5757: (6, "triii"), 5758: (7, "triiii"), 5759: (7, "triiii"),
    5760: (8, "triiiii"), 5761: (6, "triii"), 5762: (7, "triiii"), 5763: (7, "triiii"), 5764: (8, "triiiii"),
    5765: (4, "tri"), 5766: (4, "tri"), 5767: (4, "tri"), 5768: (4, "tri"), 5769: (4, "tri"), 5770: (5, "trii"),
    5771: (5, "trii"), 5772: (5, "trii"), 5773: (6, "triii"), 5774: (6, "triii"), 5775: (6, "triii"), 5776: (5, "trii"),
    5777: (4, "tri"), 5778: (4, "tri"), 5779: (4, "tri"), 5780: (4, "tri"), 5781: (10, "triiiiiii"),
    5782: (11, "triiiiiiii"), 5783: (4, "tri"), 5784: (4, "tri"), 5785: (4, "tri"), 5786: (6, "triii"),
    5787: (7, "triiii"), 5788: (6, "triii"), 5789: (7, "triiii"), 5790: (4, "tri"), 5791: (4, "tri"),
    5792: (9, "triiiiii"), 5793: (11, "triiiiiiii"), 5794: (14, "triiiiiiiiiii"), 5795: (5, "trii"), 5796: (4, "tri"),
    5797: (5, "trii"), 5798: (7, "triiii"), 5799: (5, "trii"), 5800: (4, "tri"), 5801: (5, "trii"), 5802: (5, "trii"),
    5803: (5, "trii"), 5804: (6, "triii"), 5805: (7, "triiii"), 5806: (6, "triii"), 5807: (7, "triiii"),
    5808: (4, "tri"), 5809: (4, "tri"), 5810: (4, "tri"), 5811: (4, "tri"), 5812: (4, "tri"), 5813: (4, "tri"),
    5814: (4, "tri"), 5815: (4, "tri"), 5816: (4, "tri"), 5818: (4, "tri"), 5819: (3, "tr"), 5820: (2, "i"),
    5840: (9, "trilllll"), 5841: (9, "trilllll"), 5842: (9, "trilllll"), 5843: (9, "trilllll"),
    5846: (11, "trililllll"), 5847: (11, "trililllll"), 5848: (11, "trililllll"), 5849: (11, "trililllll"),
    5850: (7, "trilil"), 5851: (7, "trilil"), 5852: (7, "trilil"), 5853: (7, "trilil"), 5854: (7, "trilil"),
    5855: (9, "trilllll"), 5856: (9, "trilllll"), 5857: (9, "trilllll"), 5858: (11, "trililllll"),
    5859: (9, "trilllll"), 5860: (9, "trilllll"), 5861: (9, "trilllll"), 5862: (9, "trilllll"), 5863: (9, "trilllll"),
    5864: (9, "trilllll"), 5865: (9, "trilllll"), 5866: (9, "trilllll"), 5867: (9, "trilllll"), 5868: (9, "trilllll"),
    5869: (9, "trilllll"), 5870: (9, "trilllll"), 5871: (9, "trilllll"), 5872: (9, "trilllll"), 5873: (9, "trilllll"),
    5874: (9, "trilllll"), 5875: (9, "trilllll"), 5876: (9, "trilllll"), 5877: (9, "trilllll"), 5878: (9, "trilllll"),
    5879: (11, "trililllll"), 5880: (11, "trililllll"), 5881: (11, "trililllll"), 5882: (11, "trililllll"),
    5887: (1, "x"), 5911: (2, "ri"), 5912: (3, "rii"), 5913: (2, "r*"), 5923: (9, "trilllll"), 5924: (9, "trilllll"),
    5925: (9, "trilllll"), 5926: (9, "trilllll"), 5927: (9, "trilllll"), 5928: (9, "trilllll"), 5929: (9, "trilllll"),
    5930: (9, "trilllll"), 5931: (9, "trilllll"), 5932: (9, "trilllll"), 5933: (9, "trilllll"), 5934: (4, "tri"),
    5938: (4, "tri"), 5946: (5, "trii"), 5947: (5, "trii"), 5949: (4, "tri"), 6016: (4, "tri"), 6017: (4, "tri"),
    6018: (5, "trii"), 6019: (5, "trii"), 6020: (5, "trii"), 6021: (5, "trii"), 6022: (5, "trii"), 6023: (5, "trii"),
    6024: (5, "trii"), 6025: (5, "trii"), 6026: (4, "tri"), 6027: (5, "trii"), 6028: (5, "trii"), 6029: (4, "tri"),
    6030: (4, "tri"), 6031: (5, "trii"), 6032: (5, "trii"), 6035: (7, "triiii"), 6086: (3, "rl"), 6090: (1, "*"),
    6091: (1, "*"), 6092: (1, "*"), 6096: (3, "tr*"), 6116: (4, "tri"), 6117: (4, "tri"), 6142: (4, "iii"),
    6143: (4, "iii"), 6145: (4, "tri"), 6163: (8, "trillll"), 6164: (2, "i*"), 6165: (4, "tri"), 6166: (2, "i"),
    6199: (2, "r"), 6221: (3, "iix"), 6231: (11, "iiiiiiiiii"), 6232: (11, "iiiiiiiiii"), 6233: (11, "iiiiiiiiii"),
    6234: (10, "iiiiiiiii"), 6235: (11, "iiiiiiiiii"), 6237: (7, "triiiil"), 6242: (7, "triiii"), 6244: (5, "trii"),
    6248: (3, "ix"), 6249: (5, "ilix"), 6250: (3, "il"), 6251: (4, "trlx"), 6252: (7, "trllll"), 6253: (3, "trx"),
    6254: (3, "tr*"), 6401: (6, "trili"), 6402: (6, "trili"), 6403: (6, "trili"), 6404: (6, "trili"),
    6405: (6, "trili"), 6406: (6, "trili"), 6407: (6, "trili"), 6408: (6, "trili"), 6426: (4, "tri"),
    6428: (7, "trilii"), 6429: (5, "iili"), 6529: (4, "tri"), 6530: (4, "tri"), 6531: (4, "tri"), 6916: (6, "triii"),
    6917: (6, "triii"), 6918: (6, "triii"),
}

# The instructions that never take a pointer to a variable.
VALUE_OPS = frozenset((
    2, 3, 4, 5, 6, 7, 8, 77, 78, 79, 80, 81, 82, 84, 86, 87, 88, 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, 99, 100, 101,
    102, 103, 104, 105, 106, 107, 109, 110, 111, 112, 113, 114, 115, 116, 117, 118, 119, 120, 121, 122, 123, 126, 127,
    128, 129, 130, 131, 132, 133, 134, 135, 136, 137, 138, 139, 140, 141, 142, 143, 144, 145, 146, 147, 148, 149, 150,
    151, 152, 154, 155, 156, 157, 158, 159, 160, 161, 162, 163, 164, 165, 166, 167, 168, 170, 171, 172, 173, 174, 175,
    176, 177, 178, 179, 180, 181, 182, 183, 184, 185, 186, 187, 188, 189, 190, 191, 194, 195, 196, 197, 198, 199, 200,
    201, 202, 203, 204, 205, 207, 208, 209, 210, 211, 212, 213, 214, 215, 218, 219, 220, 221, 224, 225, 246, 247, 248,
    249, 250, 251, 252, 253, 255, 256, 257, 305, 306, 307, 308, 309, 310, 311, 312, 313, 314, 315, 316, 317, 320, 328,
    329, 330, 400, 4160, 4161, 4162, 4416, 4427, 4450, 4451, 4452, 4453, 4454, 4455, 4459, 4463, 4480, 4481, 4482, 4483,
    4497, 4500, 4501, 4502, 4503, 4540, 4541, 4542, 5121, 5283, 5293, 5366, 5380, 5390, 6096, 6116, 6117, 6142, 6143,
    6242, 6254, 6426, 6529, 6530, 6531,
))
