// RUN: stepdown-opt --split-input-file

func.func private @per_tensor(!quant.uniform<i8:f32, 0.1:-3>,
    !quant.uniform<u8<0:255>:f16, 2.0:0>,
    !quant.uniform<si4<-7:7>:f32, 0x3FE0000000000000>)

// -----

func.func private @per_axis(!quant.uniform<i8:f32:1, {0.5:1, 0.25}>)

// -----

func.func private @per_block(!quant.uniform<i8:f32:{0:1,1:2}, {{1.0:1,2.0},{3.0,0.123456789123}}>)

// -----

func.func private @others(!quant.any<u4>,
    !quant.any<i8<-3:4>:f32>,
    !quant.calibrated<f32<-1.5:2.0>>)

// -----

func.func private @wide_storage(!quant.any<i64>)

// -----

func.func private @range_past_storage(!quant.any<i8<-200:0>>)

// -----

func.func private @empty_range(!quant.any<i8<3:3>>)

// -----

func.func private @expresses_integers(!quant.uniform<i8:i32, 1.0>)

// -----

func.func private @zero_scale(!quant.uniform<i8:f32, 0.0>)

// -----

func.func private @scale_past_f16(!quant.uniform<i8:f16, 1.0e6>)

// -----

func.func private @negative_axis(!quant.uniform<i8:f32:-1, {1.0}>)

// -----

func.func private @empty_block(!quant.uniform<i8:f32:{0:0}, {1.0}>)

// -----

func.func private @ragged(!quant.uniform<i8:f32:{0:1}, {{1.0, 2.0}, {3.0}}>)

// -----

func.func private @backwards(!quant.calibrated<f32<2.0:1.0>>)

// -----

func.func private @misspelt(!quant.unifrom<i8:f32, 1.0>)
