version: 1
mirror: quay.example:443/mirror
objectExemptions: false
images: {requireMirror: true}
catalogs: {rewriteImages: true}
