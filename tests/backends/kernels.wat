;; The kernels of programs.mjs, for wasm. A work item is one group of four.
(module
  (import "env" "memory" (memory 1))

  ;; The address of group $i of the float buffer in word $word of the table.
  (func $group (param $table i32) (param $word i32) (param $i i32) (result i32)
    (i32.add
      (i32.load (i32.add (local.get $table) (i32.shl (local.get $word) (i32.const 2))))
      (i32.shl (local.get $i) (i32.const 4))))

  ;; accumulate: out0 = in0 + in1 * (arg0 + step)
  (func (export "k0") (param $table i32) (param $step i32) (param $i i32) (param $end i32)
    (loop $groups
      (v128.store (call $group (local.get $table) (i32.const 2) (local.get $i))
        (f32x4.add
          (v128.load (call $group (local.get $table) (i32.const 0) (local.get $i)))
          (f32x4.mul
            (v128.load (call $group (local.get $table) (i32.const 1) (local.get $i)))
            (f32x4.splat (f32.convert_i32_s (i32.add (i32.load offset=12 (local.get $table)) (local.get $step)))))))
      (br_if $groups (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $end)))))

  ;; exchange: out0 = in1, out1 = in0 + in1
  (func (export "k1") (param $table i32) (param $step i32) (param $i i32) (param $end i32) (local $a v128) (local $b v128)
    (loop $groups
      (local.set $a (v128.load (call $group (local.get $table) (i32.const 0) (local.get $i))))
      (local.set $b (v128.load (call $group (local.get $table) (i32.const 1) (local.get $i))))
      (v128.store (call $group (local.get $table) (i32.const 2) (local.get $i)) (local.get $b))
      (v128.store (call $group (local.get $table) (i32.const 3) (local.get $i)) (f32x4.add (local.get $a) (local.get $b)))
      (br_if $groups (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $end)))))

  ;; bytes: out0[i] = the bytes of group arg0 + i of in0
  (func (export "k2") (param $table i32) (param $step i32) (param $i i32) (param $end i32)
    (loop $groups
      (v128.store (call $group (local.get $table) (i32.const 1) (local.get $i))
        (f32x4.convert_i32x4_u (i32x4.extend_low_i16x8_u (i16x8.extend_low_i8x16_u
          (v128.load (i32.add
            (i32.load (local.get $table))
            (i32.shl (i32.add (i32.load offset=8 (local.get $table)) (local.get $i)) (i32.const 2))))))))
      (br_if $groups (i32.lt_u (local.tee $i (i32.add (local.get $i) (i32.const 1))) (local.get $end))))))
