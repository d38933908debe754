; CHECK-LABEL: == kernel_loop
; CHECK-NOT: phi <16 x i1>
; CHECK: phi <16 x i32>
; CHECK: and <16 x i32>
; CHECK: or <8 x i32>
; CHECK: icmp ne i8
define void @kernel_loop(ptr %values) {
entry:
  br label %loop
loop:
  %running = phi <16 x i1> [ splat (i1 true), %entry ], [ %still, %loop ]
  %loaded = load volatile <16 x float>, ptr %values
  %is_small = fcmp olt <16 x float> %loaded, zeroinitializer
  %still = select <16 x i1> %running, <16 x i1> %is_small, <16 x i1> zeroinitializer
  %bits = bitcast <16 x i1> %still to i16
  %any = icmp ne i16 %bits, 0
  br i1 %any, label %loop, label %done
done:
  ret void
}
