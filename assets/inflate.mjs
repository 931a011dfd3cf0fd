/* eslint-disable no-restricted-properties -- it checks that captureStackTrace exists */
/* unzlibSync from fflate 0.8.4, cut out and minified by esbuild. Browsers have had their own only since 2023.

MIT License

Copyright (c) 2026 Arjun Barrett

Permission is hereby granted, free of charge, to any person obtaining a copy
of this software and associated documentation files (the "Software"), to deal
in the Software without restriction, including without limitation the rights
to use, copy, modify, merge, publish, distribute, sublicense, and/or sell
copies of the Software, and to permit persons to whom the Software is
furnished to do so, subject to the following conditions:

The above copyright notice and this permission notice shall be included in all
copies or substantial portions of the Software.

THE SOFTWARE IS PROVIDED "AS IS", WITHOUT WARRANTY OF ANY KIND, EXPRESS OR
IMPLIED, INCLUDING BUT NOT LIMITED TO THE WARRANTIES OF MERCHANTABILITY,
FITNESS FOR A PARTICULAR PURPOSE AND NONINFRINGEMENT. IN NO EVENT SHALL THE
AUTHORS OR COPYRIGHT HOLDERS BE LIABLE FOR ANY CLAIM, DAMAGES OR OTHER
LIABILITY, WHETHER IN AN ACTION OF CONTRACT, TORT OR OTHERWISE, ARISING FROM,
OUT OF OR IN CONNECTION WITH THE SOFTWARE OR THE USE OR OTHER DEALINGS IN THE
SOFTWARE.*/
var h=Uint8Array,D=Uint16Array,pr=Int32Array,nr=new h([0,0,0,0,0,0,0,0,1,1,1,1,2,2,2,2,3,3,3,3,4,4,4,4,5,5,5,5,0,0,0,0]),
er=new h([0,0,0,0,1,1,2,2,3,3,4,4,5,5,6,6,7,7,8,8,9,9,10,10,11,11,12,12,13,13,0,0]),gr=new h([16,17,18,0,8,7,9,6,10,5,11,
4,12,3,13,2,14,1,15]),ir=function(r,t){for(var n=new D(31),o=0;o<31;++o)n[o]=t+=1<<r[o-1];for(var i=new pr(n[30]),o=1;o<
30;++o)for(var p=n[o];p<n[o+1];++p)i[p]=p-n[o]<<5|o;return{b:n,r:i}},ar=ir(nr,2),or=ar.b,yr=ar.r;or[28]=258,yr[258]=28;var fr=ir(
er,0),wr=fr.b,Ir=fr.r,W=new D(32768);for(a=0;a<32768;++a)y=(a&43690)>>1|(a&21845)<<1,y=(y&52428)>>2|(y&13107)<<2,y=(y&61680)>>
4|(y&3855)<<4,W[a]=((y&65280)>>8|(y&255)<<8)>>1;var y,a,I=(function(r,t,n){for(var o=r.length,i=0,p=new D(t);i<o;++i)r[i]&&
++p[r[i]-1];var w=new D(t);for(i=1;i<t;++i)w[i]=w[i-1]+p[i-1]<<1;var c;if(n){c=new D(1<<t);var z=15-t;for(i=0;i<o;++i)if(r[i])
for(var A=i<<4|r[i],g=t-r[i],e=w[r[i]-1]++<<g,f=e|(1<<g)-1;e<=f;++e)c[W[e]>>z]=A}else for(c=new D(o),i=0;i<o;++i)r[i]&&(c[i]=
W[w[r[i]-1]++]>>15-r[i]);return c}),B=new h(288);for(a=0;a<144;++a)B[a]=8;var a;for(a=144;a<256;++a)B[a]=9;var a;for(a=256;a<
280;++a)B[a]=7;var a;for(a=280;a<288;++a)B[a]=8;var a,sr=new h(32);for(a=0;a<32;++a)sr[a]=5;var a;var mr=I(B,9,1);var xr=I(sr,5,1),R=function(r){for(var t=r[0],n=1;n<r.length;++n)r[n]>t&&(t=r[n]);return t},l=function(r,t,n){var o=t/8|
0;return(r[o]|r[o+1]<<8)>>(t&7)&n},V=function(r,t){var n=t/8|0;return(r[n]|r[n+1]<<8|r[n+2]<<16)>>(t&7)},zr=function(r){
return(r+7)/8|0},Ar=function(r,t,n){return(t==null||t<0)&&(t=0),(n==null||n>r.length)&&(n=r.length),new h(r.subarray(t,n))};var Mr=["unexpected EOF","invalid block type","invalid length/literal","invalid distance","stream finished","no stream h\
andler",,"no callback","invalid UTF-8 data","invalid extra field","date not in range 1980-2099","filename too long","str\
eam finishing","invalid zip data","comment too long"],v=function(r,t,n){var o=new Error(t||Mr[r]);if(o.code=r,Error.captureStackTrace&&
Error.captureStackTrace(o,v),!n)throw o;return o},Sr=function(r,t,n,o){var i=r.length,p=o?o.length:0,w=i*8,c=!n,z=t.i,A=c||
z!=2,g=t.f||0,e=t.p||0,f=t.b||0,m=t.l,O=t.d,U=t.m,C=t.n;if(!i||g&&!m)return c?new h(0):n.subarray(0,t.b||0);c&&(n=new h(
i*3));var E=function(_){var rr=n.length;if(_>rr){var tr=new h(Math.max(rr*2,_));tr.set(n),n=tr}};do{if(!m){g=l(r,e,1);var G=l(
r,e+1,3);if(e+=3,G)if(G==1)m=mr,O=xr,U=9,C=5;else if(G==2){var j=l(r,e,31)+257,Y=l(r,e+10,15)+4,J=j+l(r,e+5,31)+1;e+=14;
for(var F=new h(J),L=new h(19),s=0;s<Y;++s)L[gr[s]]=l(r,e+s*3,7);e+=Y*3;for(var K=R(L),hr=(1<<K)-1,ur=I(L,K,1),s=0;s<J;){
var Q=ur[l(r,e,hr)];e+=Q&15;var u=Q>>4;if(u<16)F[s++]=u;else{var M=0,Z=0;for(u==16?(Z=3+l(r,e,3),e+=2,M=F[s-1]):u==17?(Z=
3+l(r,e,7),e+=3):u==18&&(Z=11+l(r,e,127),e+=7);Z--;)F[s++]=M}}var X=F.subarray(0,j),x=F.subarray(j);U=R(X),C=R(x),m=I(X,
U,1),O=I(x,C,1)}else v(1);else{var u=zr(e)+4,q=r[u-4]|r[u-3]<<8,$=u+q;if($>i){z&&v(0);break}A&&E(f+q),n.set(r.subarray(u,
Math.min($,u+n.length-f)),f),t.b=f+=q,t.p=e=$*8,t.f=g;continue}if(e>w){z&&v(0);break}}A&&E(f+131072);for(var lr=(1<<U)-1,
vr=(1<<C)-1,P=e;;P=e){var M=m[V(r,e)&lr],S=M>>4;if(e+=M&15,e>w){z&&v(0);break}if(M||v(2),S<256)n[f++]=S;else if(S==256){
P=e,m=null;break}else{var d=S-254;if(S>264){var s=S-257,T=nr[s];d=l(r,e,(1<<T)-1)+or[s],e+=T}var H=O[V(r,e)&vr],N=H>>4;H||
v(3),e+=H&15;var x=wr[N];if(N>3){var T=er[N];x+=V(r,e)&(1<<T)-1,e+=T}if(e>w){z&&v(0);break}A&&E(f+131072);var k=f+d;if(f<
x){var b=p-x,cr=Math.min(x,k);for(b+f<0&&v(3);f<cr;++f)n[f]=o[b+f]}for(;f<k;++f)n[f]=n[f-x]}}t.l=m,t.p=P,t.b=f,t.f=g,m&&
(g=1,t.m=U,t.d=O,t.n=C)}while(!g&&(A||f<n.length));return f!=n.length&&c?Ar(n,0,f):n.subarray(0,f)};var Dr=new h(0);var Ur=function(r,t){return((r[0]&15)!=8||r[0]>>4>7||(r[0]<<8|r[1])%31)&&v(6,"invalid zlib data"),(r[1]>>5&1)==+!t&&v(6,
"invalid zlib data: "+(r[1]&32?"need":"unexpected")+" dictionary"),(r[1]>>3&4)+2};function Cr(r,t){return Sr(r.subarray(Ur(r,t&&t.dictionary),-4),{i:2},t&&t.out,t&&t.dictionary)}var Fr=typeof TextDecoder<"u"&&new TextDecoder,Tr=0;try{Fr.decode(Dr,{stream:!0}),Tr=1}catch{}
export const unzlibSync = Cr;
