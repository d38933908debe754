; The scratch memory has 256 bytes, so a vector of 32 may start at 224.
; CHECK-LABEL: == kernel_loop_within
; CHECK-NOT: masked.load
; CHECK: load <8 x float>, ptr %element, align 4
define void @kernel_loop_within(ptr %block, ptr %box, ptr %scratch, <8 x i1> %active) {
entry:
  br label %loop
loop:
  %x = phi i64 [ 0, %entry ], [ %next, %loop ]
  %element = getelementptr float, ptr %scratch, i64 %x
  %values = call <8 x float> @llvm.masked.load.v8f32.p0(ptr %element, i32 4, <8 x i1> %active, <8 x float> poison)
  store <8 x float> %values, ptr %box
  %next = add i64 %x, 8
  %goes_on = icmp ult i64 %next, 64
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: == kernel_sticks_out
; CHECK: masked.load{{.*}} %past
; CHECK: masked.load{{.*}} %before
; CHECK: masked.load{{.*}} %anywhere
; CHECK: masked.load{{.*}} %view
define void @kernel_sticks_out(ptr %block, ptr %box, ptr %scratch, i64 %at, <8 x i1> %active) {
  %past = getelementptr i8, ptr %scratch, i64 228
  %a = call <8 x float> @llvm.masked.load.v8f32.p0(ptr %past, i32 4, <8 x i1> %active, <8 x float> poison)
  %before = getelementptr i8, ptr %scratch, i64 -4
  %b = call <8 x float> @llvm.masked.load.v8f32.p0(ptr %before, i32 4, <8 x i1> %active, <8 x float> poison)
  %anywhere = getelementptr i8, ptr %scratch, i64 %at
  %c = call <8 x float> @llvm.masked.load.v8f32.p0(ptr %anywhere, i32 4, <8 x i1> %active, <8 x float> poison)
  %view = load ptr, ptr %block
  %d = call <8 x float> @llvm.masked.load.v8f32.p0(ptr %view, i32 4, <8 x i1> %active, <8 x float> poison)
  ret void
}

; CHECK-LABEL: == kernel_inactive_lanes_matter
; CHECK: masked.load
define void @kernel_inactive_lanes_matter(ptr %block, ptr %box, ptr %scratch, <8 x i1> %active) {
  %values = call <8 x float> @llvm.masked.load.v8f32.p0(ptr %scratch, i32 4, <8 x i1> %active, <8 x float> zeroinitializer)
  store <8 x float> %values, ptr %box
  ret void
}
