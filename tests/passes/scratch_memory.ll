; Element y of neighbouring threads is adjacent: 4 bytes a thread, 4 * 64 an element.
; CHECK-LABEL: == kernel_local_array
; CHECK-NOT: alloca
; CHECK-DAG: getelementptr inbounds [4 x i8], ptr
; CHECK-DAG: mul i64 {{.*}}, 64
define void @kernel_local_array(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
  %local = alloca [10 x i32], align 4
  %element = getelementptr [10 x i32], ptr %local, i32 0, i32 %y
  store i32 %x, ptr %element, align 4
  ret void
}

; CHECK-LABEL: == kernel_escaping_local
; CHECK: [[OWN:%.*]] = getelementptr inbounds [40 x i8], ptr
; CHECK: store ptr [[OWN]]
define void @kernel_escaping_local(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
  %local = alloca [10 x i32], align 4
  store ptr %local, ptr %block
  ret void
}

; CHECK-LABEL: == kernel_atomics
; CHECK: atomicrmw add ptr %{{.*}}, i32 1 syncscope("singlethread")
; CHECK: atomicrmw add ptr %block, i32 1 monotonic
define void @kernel_atomics(ptr %block, ptr %scratch, ptr %before, ptr %after, i32 %x, i32 %y, i32 %z, i32 %tile_x, i32 %tile_y, i32 %tile_z, i32 %slot, i32 %active) {
  atomicrmw add ptr @shared, i32 1 monotonic
  atomicrmw add ptr %block, i32 1 monotonic
  ret void
}

@shared = external global i32 #0
attributes #0 = { "hcamp.tile_static" }
