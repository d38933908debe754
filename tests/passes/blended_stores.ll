; The scratch memory has 256 bytes, so a vector of 32 may start at 224.
; CHECK-LABEL: == kernel_tile_memory
; CHECK-NOT: div
; CHECK: icmp ule i64 %{{.*}}, 224
; CHECK: [[OLD:%.*]] = load <8 x float>, ptr %element, align 4
; CHECK-NEXT: [[NEW:%.*]] = select <8 x i1> %active, <8 x float> %values, <8 x float> [[OLD]]
; CHECK-NEXT: store <8 x float> [[NEW]], ptr %element, align 4
; CHECK: call void @llvm.masked.store
define void @kernel_tile_memory(ptr %block, ptr %box, ptr %scratch, i64 %at, <8 x float> %values, <8 x i1> %active) {
  %element = getelementptr float, ptr %scratch, i64 %at
  call void @llvm.masked.store.v8f32.p0(<8 x float> %values, ptr %element, i32 4, <8 x i1> %active)
  ret void
}

; Another worker may be writing the inactive lanes' elements.
; CHECK-LABEL: == kernel_view
; CHECK-NOT: load <8 x float>
; CHECK: call void @llvm.masked.store
; CHECK-NOT: load <8 x float>
define void @kernel_view(ptr %block, ptr %box, ptr %scratch, <8 x float> %values, <8 x i1> %active) {
  %element = load ptr, ptr %block
  call void @llvm.masked.store.v8f32.p0(<8 x float> %values, ptr %element, i32 4, <8 x i1> %active)
  ret void
}
