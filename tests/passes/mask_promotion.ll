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

; CHECK-LABEL: == kernel_all_or_none
; CHECK: and <8 x i32>
; CHECK: icmp eq i8 %{{.*}}, -1
; CHECK: or <8 x i32>
; CHECK: icmp eq i8 %{{.*}}, 0
; CHECK-NOT: to i16
; CHECK: phi i32 [ 1, %{{.*}} ], [ 2, %entry ], [ 3, %some ]
define i32 @kernel_all_or_none(<16 x float> %values) {
entry:
  %mask = fcmp ogt <16 x float> %values, zeroinitializer
  %bits = bitcast <16 x i1> %mask to i16
  switch i16 %bits, label %some [ i16 0, label %none
                                  i16 -1, label %done ]
none:
  br label %done
some:
  br label %done
done:
  %result = phi i32 [ 1, %none ], [ 2, %entry ], [ 3, %some ]
  ret i32 %result
}
