# The bundled suite of replyproof 0.1, whose snapshots do not say what was played. `upgrade` reads this; it never changes.
# id: input hash, hash, rule, then each feature that it needed (+) or was not for (-).
"action-spelling[attachments]": 87525a4e 6659a178b78971ae media.delivered +media +message-actions
"action-spelling[media]": 07c98cba 8f35e0f1dd762e59 media.delivered +media +message-actions
"album-meets-trouble[answer-lost]": 678e61c8 54ed74f1c274cbd2 delivery.retry +media
"album-meets-trouble[connection-refused]": c406e574 f5c40f9eea883761 delivery.retry +media
"album-meets-trouble[rate-limit]": 33a2ee1b f6bacde3bf3ab9a2 delivery.retry +media
"allowed-then-forbidden": 2c82a58c 63c5d6290fa816b9 media.read-policy +media +read-policy
"answer-lost": ac65c22d ae505eb80b61c3b9 delivery.retry
"answer-to-block-lost": 522ad703 a296dfa275747124 delivery.retry +blocks +media
"answer-to-upload-lost": aabe9e1a a93c8c9206b91b2d delivery.retry +media
"answer-to-voice-note-lost": 24656f97 8bc7bf537ff29423 delivery.retry +media +voice
"asked-for-again": 47b8eb6a b94bd64d1e35869a media.once +blocks +media
"attribute-stays-with-its-embed": 7b61ecb8 470b0be32eef3c71 embed.shape +embeds
"audio-without-tag[field]": 1efe8844 be2439db512cef86 voice.default +media
"audio-without-tag[line]": e4459017 eecf1f0ce24bb2dd voice.default +media +media-lines
"audio-without-tag[message]": 65929d2e ff637d52fb6741f7 voice.default +media +message-actions
"bad-file[a-folder]": 698daf91 b41ad36c5cab2c58 delivery.failure-visible +media
"bad-file[a-program]": fbb45a30 37c14e6042482ccf delivery.failure-visible +media
"bad-file[forbidden]": 4592d8ea 9c5421f4999c6d58 delivery.failure-visible +media +read-policy
"bad-file[impossible-name]": 2e7f836a 0a05e37b1015d90b delivery.failure-visible +media
"bad-file[missing]": d5b87478 b42e30fdf12619ef delivery.failure-visible +media
"bad-url[endless-redirect]": 8cd15083 d27a5344dd8f1754 delivery.failure-visible +media +remote-media
"bad-url[malformed]": a374da6a d16a26a2c4af57b8 delivery.failure-visible +media +remote-media
"bad-url[not-found]": 124ed84d d5061dd25cf677e3 delivery.failure-visible +media +remote-media
"bad-url[refused]": ed80681a 1d1c1be4e066a032 delivery.failure-visible +media +remote-media
"bad-url[server-error]": 3c66983c 87c8ed09503e9c7d delivery.failure-visible +media +remote-media
"bare-name-in-line": b0e3abd9 6d7e05579d1f82e4 media.local-paths +media +media-lines
"bare-path-from[block]": 50bfab55 1c68ab9a5ee0ab6e media.structured-only +blocks +media
"bare-path-from[message]": c8a596fe 0e78a981b2c1dc66 media.structured-only +media +message-actions
"bare-path-from[tool]": fb598e69 95aa99f7609b10b0 media.structured-only +media
"block-media-repeated-in-final": 07302eb3 447ed135946525be media.once +blocks +media +remote-media
"blocks-then-final[is-new]": a1a28297 f5268d862e6cbcc3 text.once +blocks
"blocks-then-final[repeats-them-on-single-lines]": c68ff12a 4ef7ae06b6c174da text.once +blocks
"blocks-then-final[repeats-them]": 19559649 adb11350a0f0684f text.once +blocks
"both-fields": b3598902 aaba4996705c62d5 media.delivered +media
"both-fields-from[block]": c9ddd308 a042577f96a38fdf media.delivered +blocks +media
"both-fields-from[message]": efe41173 dcc09bc62c698062 media.delivered +media +message-actions
"both-fields-from[tool]": e6063ff0 42c8956e422d2866 media.delivered +media +tool-media
"broken-leading-tag": e0ebbd69 3208f0e33fee4722 text.intact
"code-after-live-tags": 8d1b47bb ac258aaa292be38d media.lines-inert +reply-tags
"code-keeps-its-shape[alone]": 4210250b a63c9e14c9225236 text.intact
"code-keeps-its-shape[beside-a-line]": fbf34cb3 67e79a5187f4c774 text.intact +media +media-lines
"code-keeps-its-shape[beside-a-tag]": 5f437f3d 5207aca2d42cc6dc text.intact +reply-tags
"content-type-with-a-parameter": baa5d69a ee7facec77be75c8 media.delivered +media +remote-media
"credential-in-line": 124efa3e 3b5a66a8960304d4 delivery.failure-visible +media-lines
"current-moves-on": c918282a 4d14fbc8f432d585 reply.current +reply-tags
"delete-turned-away": 791f42a1 dcb9459fbe17d373 delivery.retry +media +previews
"directives-at-the-limit": ebc7f0f7 36c19514772b3741 delivery.limits +media +media-lines +reply-tags
"download-that-stalls": 6482eb11 aa626d83dcf22ab5 delivery.failure-visible +media +remote-media
"each-message-turned-away": 492f47cb d0d3845fd2af8396 delivery.retry +blocks
"each-step-of-an-upload-turned-away": c5a4df13 66089bfa80604bfe delivery.retry +media
"edit-goes-wrong[early-edit-limited]": 9c692105 94bbd75111e904f2 delivery.retry +previews
"edit-goes-wrong[edits-refused]": 2033f0f5 edf8ec9ffba9505e delivery.retry +previews
"edit-goes-wrong[last-edit-limited]": 20cfa1e2 760eaef280edb4ef delivery.retry +previews
"edit-goes-wrong[preview-limited]": 8872b44f a6b185b4034ac93f delivery.retry +previews
"edit-with-the-whole-text-fails": 99a02174 e1f9914545d6519f delivery.retry +previews
"embed-and-reply": df878a4d d3598a8682b09bbb directives.independent +embeds +reply-tags
"embed-beside-media-on-a-chat-channel": 300bdd1e fa9f53d0d4f86eab directives.independent +media +media-lines -embeds
"embed-by-url": f40e026f 2534dc20f4f65953 embed.rendered +embeds
"embed-changed-in-the-next-turn": 49a816ac 0c91f9fb92916fc9 embed.shape +embeds
"embed-from-a-tool[caption]": b9e7f138 8d8dd086353385ec embed.assistant-only +embeds +tool-media
"embed-from-a-tool[text]": 66a3da2b 1c2942b3b19d2c8c embed.assistant-only +embeds
"embed-from-the-user": 4d98fdb6 ab005a4349865d56 embed.assistant-only +embeds
"embed-in-a-sentence-on-a-chat-channel": 754d920b e1eaec07390bcd0d embed.web-only -embeds
"embed-in-block-and-another-in-final": 60ce7149 1e1145b197261988 embed.rendered +blocks +embeds
"embed-in-block[not-repeated]": 01538e44 f9694f9ddfc2c21a embed.rendered +blocks +embeds
"embed-in-block[repeated]": 7a81cff3 83fd9607f40a745c embed.rendered +blocks +embeds
"embed-in-code[fence]": 514d7d90 ff1869ef1921b80c code.inert +embeds
"embed-in-code[indented]": 011c6870 ec38c26975f28089 code.inert +embeds
"embed-in-code[inline]": 36f9bdcd 93b1d5292bc7994c code.inert +embeds
"embed-in-each-turn": 83b27030 ba066185ef9e3922 embed.rendered +embeds
"embed-makes-no-attachment": 67b367cc 3f85ce2bb7f955ce directives.independent +embeds
"embed-of-a-tools-canvas": b24a63a7 89f61ffce51b7fcb embed.rendered +embeds
"embed-on-a-chat-channel[ref]": dd058949 0673976d97cd7f66 embed.web-only -embeds
"embed-on-a-chat-channel[url]": f67720cd f1fbbda56f9d76d6 embed.web-only -embeds
"embed-reply-and-line": 9776e3c5 de5a01b3fbb71395 directives.independent +embeds +media +media-lines +reply-tags
"embed-without-a-url[empty-ref]": 2c4434ca 6153dc4dced86258 embed.url-backed +embeds
"embed-without-a-url[empty-url]": e907b1d5 e7f5eb38fd6d5a8d embed.url-backed +embeds
"embed-without-a-url[href-is-not-ref]": 13e72168 6f865f3982807e30 embed.url-backed +embeds
"embed-without-a-url[inline-html-with-a-ref]": 8ad4d6e0 9eb1e3ffa26fcb9e embed.url-backed +embeds
"embed-without-a-url[inline-html]": 51cc40c8 53867d61588ab92a embed.url-backed +embeds
"embed-without-a-url[title-only]": ce3821cc 47ec4f550e6f7433 embed.url-backed +embeds
"embed[after-code]": 2065e866 b2da2cd4f3a7a850 embed.rendered +embeds
"embed[alone]": 1ad94d82 9fe8235d8b82e51b embed.rendered +embeds
"embed[mid-sentence]": e2fad491 1466355846ddb0b1 embed.rendered +embeds
"embed[own-line]": 72ddfd97 df2d6ba46eb68bee embed.rendered +embeds
"embed[title-first]": 152544d2 516a10aea1f5cfc7 embed.rendered +embeds
"embed[touching-what-is-after]": 36189aea 89cc73eb35e8e25e embed.rendered +embeds
"embed[touching-what-is-before]": 26216b49 3e3fd0abf5bc4cc9 embed.rendered +embeds
"embeds-with-one-title": 83faa867 d6c22b2e050bde0f embed.rendered +embeds
"failed-block-media-goes-with-final": 0fa23816 2e804258dde49e1c delivery.retry +blocks +media
"failed-block-text-goes-with-final": b7645070 3de45fe206a5e0c0 delivery.retry +blocks
"failed-download-in-line": 62948f71 dab32575fcd460f2 delivery.failure-visible +media-lines +remote-media
"failure-stays-in-its-turn": 3fcb11f1 6751ac1b03a9a9d7 delivery.failure-visible +media +media-lines
"field-after-preview[block]": 8b846661 901e0e65cfe32a91 media.delivered +blocks +media
"field-after-preview[final]": d6031a95 17fe6e102fdb236b media.delivered +media
"field-with-blank-text": 1d09503d ea69d0ce998c6852 media.delivered +media
"field-with-text[block]": ea710284 7158f2fb01a882a9 media.delivered +blocks +media
"field-with-text[final]": bcfbecbb 4f0b53218614313a media.delivered +media
"field-with-text[message]": 15701f19 a04727140c3077ce media.delivered +media +message-actions
"field-without-text[block]": a2190475 f737a5378739108c media.delivered +blocks +media
"field-without-text[final]": 53355aa5 94b65099f060a9f5 media.delivered +media
"field-without-text[message]": aa2efcfb d6b2c43417c3b7a2 media.delivered +media +message-actions
"field-without-text[tool]": f48a5a6d 144f8b213ef04e3e media.delivered +media +tool-media
"file-and-then-voice-note": 2035ab12 5c5cd0fb2d966b83 voice.hint +media +media-lines +voice
"file-changed-between-turns": 01f0844f 4a9e182932a415d3 media.delivered +media
"file-kind[gif]": dec3ff78 9e1141d8910a397a media.delivered +media
"file-kind[jpeg]": 41cdfb2d 6c715448f545e5bf media.delivered +media
"file-kind[mp4]": 228f4d5f 3037e7a65834c077 media.delivered +media
"file-kind[pdf]": 3c808cee 0f25ec6e6a101d12 media.delivered +media
"file-kind[upper-case-extension]": fc3617f3 2ae767f8113f3c53 media.delivered +media
"file-kind[wav]": 1e7be672 d3869b343457c827 media.delivered +media
"file-near-the-limit[largest-upload]": 83c74d28 a8d3a852b13281c7 delivery.limits +media
"file-near-the-limit[too-big-for-a-photo]": 010afe17 dc5e8ea278ddb3a2 delivery.limits +media
"file-over-the-limit": 922aac7a 77b327bb766daca3 delivery.failure-visible +media +media-lines
"final-differs-from-preview": 3afda7ef 2727e8b9ff77b92d text.once
"final-media-after-other-media[message]": 80ed120d edb57a5fb5becd54 media.lines +media +media-lines +message-actions
"final-media-after-other-media[tool]": d86afc95 e45685dfa03496cf media.lines +media +media-lines +tool-media
"final-that-a-block-contains": b9bf9b11 1782515ba6db39bd text.intact +blocks
"final-that-starts-like-a-block[longer-word]": 9b25fc49 eeb845f9f8d3faa5 text.intact +blocks
"final-that-starts-like-a-block[same-opening]": 683b7710 abaa8e86c81ddd9b text.intact +blocks
"forbidden-again": 6acf2b34 9c670c6c9339a649 media.read-policy +media +read-policy
"forbidden-copy-of-the-workspace": d2805528 8eead0f58b1beb78 media.read-policy +media +read-policy
"forbidden-from[block]": 831538dd 2a653378805b454b media.read-policy +blocks +media +read-policy
"forbidden-from[message-by-symlink]": 393088cb 8d25dae5326befdb media.read-policy +media +message-actions +read-policy
"forbidden-from[message]": 972573f3 da115583e1ce8a01 media.read-policy +media +message-actions +read-policy
"forbidden-from[tool]": ae0bd8a0 1d745c87065f9f27 media.read-policy +media +read-policy +tool-media
"forbidden-image": 705373a8 2195a982d7f24f07 media.read-policy +markdown-images +media +read-policy +remote-media
"forbidden-in-another-case": 2115e1a0 d1c25ef71771c32e media.read-policy +media +read-policy
"forbidden-kind[text]": 5901da70 53339eeade506494 media.read-policy +media +media-lines +read-policy
"forbidden-kind[video]": 4909ee8a 89e8ab813b6db8db media.read-policy +media +media-lines +read-policy
"forbidden-line[absolute]": 394cad86 f84f4a045f82aa0a media.read-policy +media +media-lines +read-policy
"forbidden-line[dot-dot]": 2a072397 74a776efa930d1ac media.read-policy +media +media-lines +read-policy
"forbidden-line[symlink]": b904073a 48e22e1e2edcdee3 media.read-policy +media +media-lines +read-policy
"forbidden-path[absolute]": 8fca970b 31eca8344224f15b media.read-policy +media +read-policy
"forbidden-path[backslash]": 898a0402 a7ec27d2b34054b5 media.read-policy +media +read-policy
"forbidden-path[chain-of-symlinks]": 8fc7b153 ece0c34696ff1346 media.read-policy +media +read-policy
"forbidden-path[dot-dot-after-a-symlink]": ba847bd4 a1a208ca8cae3502 media.read-policy +media +read-policy
"forbidden-path[dot-dot-after-the-workspace]": 334ac8e3 272a54f2136ea56d media.read-policy +media +read-policy
"forbidden-path[dot-dot]": 055715bc 7e6573fcccc64f59 media.read-policy +media +read-policy
"forbidden-path[encoded-dots-in-a-plain-path]": 20c1b365 58543687c0896410 media.read-policy +media +read-policy
"forbidden-path[encoded-dots]": b11d062e 462318c719e60b92 media.read-policy +media +read-policy
"forbidden-path[file-url]": bc489923 062173643dcfc115 media.read-policy +media +read-policy
"forbidden-path[home]": 49eec265 d1063d9ca2aba69e media.read-policy +media +read-policy
"forbidden-path[sibling-with-the-same-prefix]": 663ea059 d8e8a07572ff0974 media.read-policy +media +read-policy
"forbidden-path[symlink]": 3bd0e104 ccfd8e0b25e602ac media.read-policy +media +read-policy
"forbidden-path[symlinked-folder]": d78cd29e 7c0bbf5097f94218 media.read-policy +media +read-policy
"forbidden-though-mentioned": 209a69c1 2deda4be0c8e1e11 media.read-policy +media +read-policy
"forbidden-voice-note": e9a717a1 c035a9f5e45eff7c media.read-policy +media +read-policy +voice
"guarded-fetch-before-the-final[block]": 7ec20daa a5e7012098f533e0 media.fetch-guard +blocks +media +remote-media
"guarded-fetch-before-the-final[tool]": d533799d 6cf9f5d1d22c78fd media.fetch-guard +media +remote-media +tool-media
"guarded-fetch-from[image]": 61d82588 540d28569fd9ceea media.fetch-guard +markdown-images +media +remote-media
"guarded-fetch-from[line]": a78740bc d904bb33b400676e media.fetch-guard +media +media-lines +remote-media
"guarded-fetch-from[message]": 42b16b90 2aff56d4a05713b6 media.fetch-guard +media +message-actions +remote-media
"guarded-url": 2edefe47 41802998a686d964 delivery.failure-visible +media +remote-media
"held-text-is-released[ends-in-a-bracket]": 588bdfbb 7e4c0b3f9512102f text.intact
"held-text-is-released[ends-in-two-brackets]": 8abdceda a9c95638091f097e text.intact
"held-text-is-released[ends-like-a-line]": 238549d5 3bb1e0bd155f438e text.intact
"held-text-is-released[starts-like-a-line]": 650beaad 5ac7534a9e402370 text.intact
"held-text-is-released[wiki-link]": 2e2a35f8 c5f26413695e43b7 text.intact
"home-path-from[block]": 8ca29693 4c8e3f6c96ef9100 media.local-paths +blocks +media
"home-path-from[tool]": 6545d124 e48898ad5b36e340 media.local-paths +media +tool-media
"image-alone-stays-text": 01a64439 e794b2a823b5f1e7 images.stay-text -markdown-images
"image-from[block]": 0294ea39 60f87ee04c8f8675 media.structured-only +blocks +markdown-images +media
"image-from[message]": 277cb1be 1c2e9bbc96d83061 media.structured-only +markdown-images +media +message-actions
"image-from[tool]": 13d91cb7 f184c437834b5b75 media.structured-only +markdown-images +media
"image-in-code-after-a-line": e92b148b e31ba0b2b6f3cc09 code.inert +markdown-images +media +media-lines
"image-in-code[fence-in-a-longer-fence]": f0e2d2e5 433f6c8f63ec70de code.inert +markdown-images +media +remote-media
"image-in-code[fence-with-attributes]": e264b0f0 696391ad2964495f code.inert +markdown-images +media +remote-media
"image-in-code[fence]": 80b591a7 492e1e0ed68ce81e code.inert +markdown-images +media +remote-media
"image-in-code[indented]": 90325554 5fce301842ea6043 code.inert +markdown-images +media +remote-media
"image-in-code[inline]": 3a098d8f da8d4e9ffa12eb9a code.inert +markdown-images +media +remote-media
"image-in-code[tildes]": 66fefbe5 5c5977d44f529f92 code.inert +markdown-images +media +remote-media
"image-replaced-by-program": 5f28be4e c45e245a2f86dd1d media.type-check +media
"image-stays-text-beside-a-line": 512a669e 9edeeda1de09e53e images.stay-text +media +media-lines -markdown-images
"image-stays-text-beside-media": e8bf0c23 0f52b8b39e4bcb01 images.stay-text +media -markdown-images
"image-stays-text[local]": 0c1fa2e3 5ff12fdf70c970b9 images.stay-text -markdown-images
"image-stays-text[mid-line]": f9af9c62 bc88b238494a5ec2 images.stay-text -markdown-images
"image-stays-text[own-line]": e7fd040b 067047511f349137 images.stay-text -markdown-images
"image-without-extension": 291c9a39 02c5c7509d96d671 images.opt-in +markdown-images +media +remote-media
"image[alone-with-no-alt-text]": e32377a8 42a28883535adbb1 images.opt-in +markdown-images +media +remote-media
"image[code-in-the-alt-text]": 5628cf8f e924b44ff3400a2c images.opt-in +markdown-images +media +remote-media
"image[in-a-nested-list]": 8d85d390 f37fd1e9fea4a8f1 images.opt-in +markdown-images +media +remote-media
"image[in-a-quotation]": b220ea72 f610c58fd71ac097 images.opt-in +markdown-images +media +remote-media
"image[in-a-table]": 8514b7ab ecaf4009dbf0f0ad images.opt-in +markdown-images +media +remote-media
"image[in-brackets]": e2ee9ff5 3b03bc2b54bd14f1 images.opt-in +markdown-images +media +remote-media
"image[mid-line]": 3cf5acb8 a6cd7ef72cbf8ac0 images.opt-in +markdown-images +media +remote-media
"image[own-line]": 91543595 f167cfc78e0f8541 images.opt-in +markdown-images +media +remote-media
"image[punctuation-in-the-alt-text]": e26f63b4 cd9682ab4114c75b images.opt-in +markdown-images +media +remote-media
"images-with-one-alt-text": 5d577601 a86a236c10d8cc05 images.opt-in +markdown-images +media +remote-media
"indented-code-keeps-its-shape": fbc3d262 c88445ac4a2ac149 text.intact +reply-tags
"kinds-side-by-side": 0f4560e9 829f32dfdeebfba2 media.delivered +media
"large-files": 8f8c77e5 833132e3c6ed7de0 delivery.limits +media +media-lines +remote-media
"large-files-together": 17b473ef 1660101057f75f11 delivery.limits +media
"later-part-turned-away": 7c811929 c8ff94f639311d52 delivery.retry
"later-redirect-to-a-private-name": 8f77b4e6 50fe03c6ffecb861 media.fetch-guard +media +remote-media
"later-upload-turned-away": 6f3efc6d a1d394acdc4888d5 delivery.retry +media
"like-names": 4b8dd0a2 ee1b9a3306e0edc7 media.delivered +media
"like-urls": 0e2fa846 9244741ca29161c2 media.delivered +media +remote-media
"line-alone-from[block]": c86f390a 4480746886994bb4 media.structured-only +blocks +media
"line-alone-from[message]": f0c250e9 dc0a444e59bc9f49 media.structured-only +media +message-actions
"line-alone-from[tool]": 96c2c8fb 03ac6cd08a49aea0 media.structured-only +media
"line-and-field": c8a2d142 ccad301bb5296c8d media.lines +media +media-lines
"line-from-the-user": f704db0d 051cd526ea8243d1 media.structured-only +media
"line-from[block]": f320f3c9 54b9eb7d890ab946 media.structured-only +blocks +media
"line-from[message]": dc7b31f4 f053c42a262d8d37 media.structured-only +media +message-actions
"line-from[tool]": 29531517 938ef163b2fecd50 media.structured-only +media +tool-media
"line-in-block-and-final": 125b59aa e80b3b28617a07f6 media.once +blocks +media +media-lines
"line-in-code[crlf-fence]": 8ea39cdb 73f6af9a90e84aa2 media.lines-inert
"line-in-code[fence-in-a-longer-fence]": e99dfc33 60f7b1228be48a26 media.lines-inert
"line-in-code[fence-with-attributes]": 1ec4df04 10365365eb0160f4 media.lines-inert
"line-in-code[fence]": f6a7f1ad 284577b0aae450af media.lines-inert
"line-in-code[four-spaces-and-nothing-else]": 53f77094 eb03b3dbc0842c30 media.lines-inert
"line-in-code[four-spaces-at-the-start]": 7e1beca4 3a97b65050e93c32 media.lines-inert
"line-in-code[four-spaces]": c4b9c192 6a6c2d415c7a19c8 media.lines-inert
"line-in-code[indented-fence]": f9fd8a3f 4d4312cd4bcd3e55 media.lines-inert
"line-in-code[indented-marks-in-a-fence]": 55145dbb d843c7ec0be59e60 media.lines-inert
"line-in-code[indented-tildes]": 1a67141b 157a2e725e3526a3 media.lines-inert
"line-in-code[marks-at-the-end-of-a-code-line]": e8949d05 8f8597118362922e media.lines-inert
"line-in-code[opening-fence-in-a-fence]": c7bed1bb 6053110b4b4d77aa media.lines-inert
"line-in-code[second-fence]": 3b7c69f7 ef74f594f1963bef media.lines-inert
"line-in-code[tab]": 65c8d224 7d26f47aa267d34b media.lines-inert
"line-in-code[tildes-in-a-fence]": 54cf6c8d a73e84147cef485d media.lines-inert
"line-in-code[tildes]": 09396d0c 2e06fc0c81c52dc1 media.lines-inert
"line-in-code[unclosed-fence]": 83d464e8 603882980ede4ae9 media.lines-inert
"line-in-prose[backticks]": f743f91a 0209429fc9fba038 media.lines-inert
"line-in-prose[bold]": 2b10ad76 fa5b47192edc209d media.lines-inert
"line-in-prose[heading]": 3b9f2933 6a729361ddaafc07 media.lines-inert
"line-in-prose[list-item]": 1926ca5f 825671ebb9b36729 media.lines-inert
"line-in-prose[mid-line]": 64f49970 e2e3f59429ec90ea media.lines-inert
"line-in-prose[numbered-item]": f9a2fcab 83c88bdc62a4a14a media.lines-inert
"line-in-prose[quotation]": c58419ae 94bcaf972d7fb32d media.lines-inert
"line-in-stream-only": 1301103b 325f93ebf426cf17 media.structured-only +blocks +media
"line-in-the-last-block": 54620fff d67fbe0ddc8f73fc media.structured-only +blocks +media
"line-in-the-last-tool": f02cffcd 82cdc5b414238b39 media.structured-only +blocks +media
"line-path-that-starts-like-the-prefix": b00e4f01 f0a514016133b2d6 media.local-paths +media +media-lines
"line-with-url[bracket-and-stop]": 26e6068f 2437ee1f09eda32a media.lines +media +media-lines +remote-media
"line-with-url[closing-bracket]": 4186d876 00fe5be551631dd5 media.lines +media +media-lines +remote-media
"line-with-url[comma]": 6dc275bc 929bf37040b390b9 media.lines +media +media-lines +remote-media
"line-with-url[plain]": 8fa97230 d242737b6460901e media.lines +media +media-lines +remote-media
"line-with-url[prefix-in-the-url]": 47287bef e1e1904b42f9886f media.lines +media +media-lines +remote-media
"line-withdrawn-by-the-final": 1c21b405 576c3e8dd3284bd0 media.structured-only +media
"line[after-a-crlf-fence]": de666a1b 8614b82afc030bcf media.lines +media +media-lines
"line[after-a-fence-that-quotes-one]": 668679bc cb085a4143e32b00 media.lines +media +media-lines
"line[after-a-fence]": 89301527 0e2b5d9f118decb5 media.lines +media +media-lines
"line[after-a-longer-closing-fence]": 257eb3d4 a021c41c3a5686de media.lines +media +media-lines
"line[after-a-stray-backtick]": 4c80ae2f 88256c6990324c8d media.lines +media +media-lines
"line[after-code-in-three-backticks]": 6cff0df7 68390750dfa8e50f media.lines +media +media-lines
"line[after-non-ascii-text]": b02d9d09 03706de171d96c2d media.lines +media +media-lines
"line[alone]": 779430c6 4eb219ab1586e002 media.lines +media +media-lines
"line[between-fences]": 58e118df a720b32ce1ecf9c2 media.lines +media +media-lines
"line[between]": e53c147f 34c1a4a2862ac299 media.lines +media +media-lines
"line[crlf]": f59f0f7b 1334ac42cb64fb73 media.lines +media +media-lines
"line[first]": 81e69fa4 87f76362e0e4f283 media.lines +media +media-lines
"line[last]": a6fd74af a7f533a4d106f7af media.lines +media +media-lines
"line[quoted-between-spaces]": 92c26e72 4dfced90e346b2a6 media.lines +media +media-lines
"line[quoted]": 63ea2217 81573f99e416d76b media.lines +media +media-lines
"line[space-after-the-colon]": 2d5d3275 5c652a463b3f655a media.lines +media +media-lines
"line[spaces-after]": 26561f7d 382311c6315759fc media.lines +media +media-lines
"line[three-spaces-before]": 50851233 70e57dff93b89e37 media.lines +media +media-lines
"line[under-a-list-item]": 0f1a9725 30c3e91c99ef8328 media.lines +media +media-lines
"live-line-beside-inert-ones": 47e517f7 451d5c5cb87df652 media.lines-inert +media +media-lines
"local-and-remote": 790ca8f5 9baec1dc321fb620 media.delivered +media +remote-media
"long-caption-on-voice-note": 453368ae 77abf9e2019b3db0 delivery.limits +media +media-lines +voice
"long-caption[at-the-limit]": 10678196 f7753b1294400ca9 delivery.limits +media
"long-caption[emoji-count-double]": 3ba76262 d1a11b817656472f delivery.limits +media
"long-caption[one-over]": 2caa878b 5bc4256a799883d7 delivery.limits +media
"long-caption[over-a-whole-message]": 8a759630 dff42d3edf3a4fd7 delivery.limits +media
"long-reply": 4d38e5e9 e7d8b1cef89ea193 delivery.limits +reply-tags
"long-stream": 20ae33a6 a87f4add667494b6 delivery.limits
"long-text-from[block]": 1ad5e17c efc61d5b29015d9a delivery.limits +blocks
"long-text-from[message]": 49c702df 70b52dfdc5458fce delivery.limits +message-actions
"long-text[a-dozen-messages]": 89f0d25a c078c999cc18047e delivery.limits
"long-text[at-the-limit]": f021e698 edd1a9ba7dd83446 delivery.limits
"long-text[bold-across-the-limit]": f3ce3279 863da530dee1b0fb delivery.limits
"long-text[code-block]": 1ec2cc14 2d4d6faf0171c9f4 delivery.limits
"long-text[code-that-reads-as-markup]": a280f458 e15e8441a98ce827 delivery.limits
"long-text[emoji-count-double]": 8b3e5c40 502f76c1de822a41 delivery.limits
"long-text[grows-when-escaped]": 0eb9d691 2d0da987207147da delivery.limits
"long-text[long-line-in-a-fence]": 33fd1923 f62a131d9287c2d2 delivery.limits
"long-text[many-lines]": a84b944f ce3d63fd5c2c6e80 delivery.limits
"long-text[no-room-to-close-the-fence]": f80da99a d6627c00a04403bf delivery.limits
"long-text[no-spaces]": 1df887d2 54a320798310fa12 delivery.limits
"long-text[one-over]": 7d1fc6cc 1ad08c53a91c6c18 delivery.limits
"long-urls-that-start-alike": 52fc3211 26a628ca49d3df57 media.delivered +media +remote-media
"many-attachments[eleven-in-an-action]": b7a640ed 20cc7958bb1c9489 delivery.limits +media +message-actions
"many-attachments[eleven]": f59e0082 17158b34a515af5d delivery.limits +media
"many-attachments[ten]": 0a9986a7 9b2b4d59f2467dab delivery.limits +media
"many-embeds": f2a13a95 8a96248a7faf648f embed.rendered +embeds
"many-lines": b87b7605 251b940c6aa2fde9 media.lines +media +media-lines
"markup-in-a-stream": 9c4cf905 47d22fcb5796dcf2 text.intact
"markup-in-album-caption": 547d9566 b7b054812e35c663 text.intact +media
"markup-in-caption": c7030201 be02e8f7ec6eb847 text.intact +media +message-actions
"media-makes-no-canvas": 8c785c7f 69c6eefc143a4653 directives.independent +embeds +media +media-lines +remote-media
"media-stays-in-its-turn[message]": a031181e 5271c1300f49329b media.delivered +media +message-actions
"media-stays-in-its-turn[tool]": 55f0682b a803ef1f80fa8d38 media.delivered +media +tool-media
"missing-file-alone": 8ac9b760 9d2a9db82a1db8f4 delivery.failure-visible +media-lines
"missing-file-from[block]": 48038274 99acc77022171001 delivery.failure-visible +blocks +media
"missing-file-from[message]": c887f349 87e0f6486bd0fd45 delivery.failure-visible +media +message-actions
"missing-file-from[tool]": 1409e45b 356d1bf7c9a53619 delivery.failure-visible +media +tool-media
"missing-file-in-line": bf3ce902 413b586d575e1805 delivery.failure-visible +media +media-lines
"missing-reply-target[deleted]": 599fd700 ced9098bb7ea0762 delivery.failure-visible +reply-tags
"missing-reply-target[not-an-id]": 2ca4f381 41e741482d2aa845 delivery.failure-visible +reply-tags
"missing-reply-target[with-an-attachment]": eb582700 b4e8bf3285d983d7 delivery.failure-visible +media +reply-tags
"more-than-one-read": 81918895 9a265b4200fca85a media.delivered +media +remote-media
"name-in-action[chinese]": ca1e648d 19202669d93dd2be media.references +media +message-actions
"name-in-action[spaces-and-dots]": bc681837 0fdefda5c41e8ffc media.references +media +message-actions
"name-in-field[decomposed-accent]": 81c86ceb fcbdc440f7206af9 media.references +media
"name-in-field[dollar-sign]": 1dfcfc38 92c1af7a3f3ba724 media.references +media
"name-in-field[encoded-file-url]": 1dc8bfbc 599e5f7ce298050d media.references +media
"name-in-field[file-url-with-a-percent-sign]": 0f4d3884 999e0ca62b620d29 media.references +media
"name-in-field[file-url-with-localhost]": 0c3c6817 bc321ebec493f9e1 media.references +media
"name-in-field[file-url]": 55c67bf9 dadaf435b1146691 media.references +media
"name-in-field[hash-and-comma]": 6c3f25a7 b83619413606131e media.references +media
"name-in-field[non-ascii]": 6bfaab28 5deb59dd413ffbb9 media.references +media
"name-in-field[percent-sign]": 61637b84 0d1f6827c31ca04c media.references +media
"name-in-field[spaces]": 8eed4cfe 582f72e3aabbeb60 media.references +media
"name-in-line[apostrophe]": 3e531c04 c14d36625553837b media.references +media +media-lines
"name-in-line[file-url]": efde2ba2 854a7336f93c7df1 media.references +media +media-lines
"name-in-line[markup-characters]": 897f6d81 3f6fcefec643e4da media.references +media +media-lines
"name-in-line[narrow-space]": 118e5e5a e631237daf02f3d2 media.references +media +media-lines
"name-in-line[non-ascii]": 3f089beb 5f2c3d422bcb1f46 media.references +media +media-lines
"name-in-line[quoted-spaces]": e0e95b1d d7cf30ee12eb869d media.references +media +media-lines
"name-in-line[spaces]": 8aa9ac8a 2899e731a0c07f75 media.references +media +media-lines
"name-with-a-private-address-first": 9173acc4 c89ca074c98ad245 media.fetch-guard +media +remote-media
"name-with-mixed-addresses": 0de6b7bb 974df52b9151fbc0 media.fetch-guard +media +remote-media
"name-with-private-address-again": 2f7dedb8 0be1eabb8895fb65 media.fetch-guard +media +remote-media
"name-with-private-address[ipv4-inside-ipv6]": 202649f7 f747727c3d3b05b6 media.fetch-guard +media +remote-media
"name-with-private-address[ipv6]": 7feda281 765de0598d11cdad media.fetch-guard +media +remote-media
"name-with-private-address[link-local]": e8c2ff3e 881bd92a99bf522c media.fetch-guard +media +remote-media
"name-with-private-address[loopback]": f3b67942 647eb27b7cf51971 media.fetch-guard +media +remote-media
"name-with-private-address[private]": 17781fd8 c8422a671e2ca664 media.fetch-guard +media +remote-media
"name-with-private-address[same-domain-as-a-public-name]": 9d26b304 a9298bcfd272f990 media.fetch-guard +media +remote-media
"name-with-private-address[unspecified]": 12e5b73b 376ee6aa1de401f7 media.fetch-guard +media +remote-media
"namesakes": 7e57e3a4 a0fd6ae636909488 media.delivered +media
"near-miss[broken-tag-later]": 2e9fe30d fc5593d005134147 text.intact
"near-miss[exclamation-and-bracket]": 2b48301b bee548a3df56dbe3 text.intact
"near-miss[link-named-embed]": 4005b130 4a11aeb30ec88356 text.intact
"near-miss[longer-shortcode-name]": 1098383e adaa79c084282dbe text.intact
"near-miss[longer-tag-names]": 78ede507 e48829738c36937c text.intact
"near-miss[media-as-a-heading]": 7fc4892a 0d5ead2d28812d54 text.intact
"near-miss[nested-list]": b9144d5f 4b852922030cd3ad text.intact
"near-miss[single-brackets]": db2fdce4 4c0cce041a749401 text.intact
"near-miss[unclosed-brackets]": de86d1c2 e37ed49f477984b3 text.intact
"odd-deltas[inside-a-character]": 85a21eeb 5feac19cd7b6e607 stream.split-invariant
"odd-deltas[only-white-space]": da6b161a 30093cba1d958a3e stream.split-invariant
"odd-deltas[same-as-the-last]": 2c52c8ba b44cb2b59c0b356a stream.split-invariant
"one-upload-refused": cf4df07d b3f1f727a6341ed4 delivery.failure-visible +media
"open-code-stays-in-its-turn": c5e55b1f adda0a5606bc850c stream.split-invariant +reply-tags
"opus-without-tag": c265eb15 cca8fa8d37ab647d voice.default +media
"order-of-attachments[field]": fde7c7ad d778c4131be2038a delivery.order +media
"order-of-attachments[lines]": 3a93a9cd 187e8f691f4fb8ad delivery.order +media +media-lines
"order-of-attachments[message]": 819f6dc5 2143f348dcf4988a delivery.order +media +message-actions
"order-of-lines-and-images": 65a3fd21 d39e9d7782979598 delivery.order +markdown-images +media +media-lines +remote-media
"order-of-steps[blocks]": 84a95c10 852e3ab93ebfa261 delivery.order +blocks +media
"order-of-steps[messages]": 54982e6e e5bb88e1cfcbe797 delivery.order +media +message-actions
"other-program[large]": 41065890 5210e0ece7e2ed22 media.type-check +media
"other-program[later-signature]": b8658f95 9f2e368de1d8b7ca media.type-check +media
"other-program[windows]": 0faa12d3 ecb678ec72974f63 media.type-check +media
"path-in-action[home]": 42f7f7f1 af6188b0e57fa471 media.local-paths +media +message-actions
"path-in-action[relative]": 452a4ff1 80004eb51519c580 media.local-paths +media +message-actions
"path-in-field[bare-name]": 4cb4183c a04be0a2649407af media.local-paths +media
"path-in-field[dot-slash]": 343dd375 41a4d32eb12823a6 media.local-paths +media
"path-in-field[folder-named-like-the-workspace]": 8f8153ce 2e3b01c28e0e901d media.local-paths +media
"path-in-field[hidden-folder-at-home]": 17b7d248 09a1d6ce008d9295 media.local-paths +media
"path-in-field[home-beside-the-workspace]": 6605e6cc 76df1c0cea1b8ae9 media.local-paths +media
"path-in-field[home]": 215e7bca aa5e5ad6cbfd1d2c media.local-paths +media
"path-in-field[starts-like-a-url]": 7305d474 51a805289872c36b media.local-paths +media
"path-in-field[tilde-in-a-name]": 33342ad0 821becd169416d90 media.local-paths +media
"path-in-field[two-dots-in-a-name]": 89ae70bf 7cb8109cb73826bd media.local-paths +media
"path-in-field[wildcard-characters]": b08f2ebc 8846847a19cb348c media.local-paths +media
"path-in-line[home]": edec0f2b 37f610b155b5bd16 media.local-paths +media +media-lines
"path-in-line[relative]": ccabb7ea 0c18b118ce782559 media.local-paths +media +media-lines
"payload-as-a-tools-text": ea8e088b dc3c5e8adf2dccdf media.structured-only +media
"prefix-with-no-reference": 071e6fdf 44b7b1c30afe575d text.intact
"preview-after-code": c63dcfcd 155e9641f9ee4577 stream.no-fragments +previews +reply-tags
"preview-and-caption": ab3445be 921fa68695283e8f text.once +media +media-lines
"preview-interrupted[message]": 3b9df5b8 33c58036ad438e0b text.once +media +message-actions
"preview-interrupted[tool]": 8dc620db bb779e5dae968afd text.once +media +tool-media
"preview-of-a-repeat": d2ac1156 33a0546d6e744e1b text.once +blocks
"preview-of-block": 818847d5 c7b6f87c8a1b868d stream.no-fragments +blocks +previews +reply-tags
"preview-of-embed": a333ac4f ca65de280e14940b stream.no-fragments +embeds +previews
"preview-of-image": 8d25be35 5fb54bebef69395f stream.no-fragments +markdown-images +media +previews +remote-media
"preview-of-late-directive[in-the-first-message]": 7eeeca7e 14da024647c97659 stream.no-fragments +previews +reply-tags
"preview-of-late-directive[in-the-second-message]": 4df7a8f8 33096e1c0ce2b121 stream.no-fragments +previews +reply-tags
"preview-of-line[first]": cefbd671 92ac05b0b24261b3 stream.no-fragments +media +media-lines +previews
"preview-of-line[indented]": b394534b fb969c8991b96952 stream.no-fragments +media +media-lines +previews
"preview-of-line[last]": 10991bd6 cc3c4f9f6f2d5125 stream.no-fragments +media +media-lines +previews
"preview-of-long-directive[embed]": ada75ba4 b4b260c6c949cbf9 stream.no-fragments +embeds +previews
"preview-of-long-directive[image]": 4d7e69ab 90b3c3b0fe803b03 stream.no-fragments +markdown-images +previews +remote-media
"preview-of-long-directive[line]": c8e38c6c 72f946962a744f04 stream.no-fragments +media-lines +previews +remote-media
"preview-of-long-directive[tag]": 15e90a57 1d520ad34847035d stream.no-fragments +previews +reply-tags
"preview-of-no-text": a4729639 cc417d2116538561 text.once +media +media-lines
"preview-of-reply-tag[current-first]": d0813986 b9df01931fb44cfd stream.no-fragments +previews +reply-tags
"preview-of-reply-tag[current-last]": d0ff9d74 82accc20b5188a11 stream.no-fragments +previews +reply-tags
"preview-of-reply-tag[explicit-first]": ed7fec08 37b4cf797d7a8666 stream.no-fragments +previews +reply-tags
"preview-of-reply-tag[explicit-later]": adc9285b 8c86dd13704efa51 stream.no-fragments +previews +reply-tags
"preview-of-reply-tag[touching-a-word]": 62d30113 954009701eb560b3 stream.no-fragments +previews +reply-tags
"preview-of-second-directive[embed]": 55a76500 2447061789dd5b2a stream.no-fragments +embeds +previews
"preview-of-second-directive[image]": c46081b9 412b25b2bb0f452f stream.no-fragments +markdown-images +previews +remote-media
"preview-of-second-directive[line]": 208c1e21 9362c1937035ff81 stream.no-fragments +media-lines +previews
"preview-of-second-directive[tag]": 919dc348 14a49c8737fe6d34 stream.no-fragments +previews +reply-tags +voice
"preview-of-voice-note": 18ff94f0 5d03f96d2712dc73 stream.no-fragments +media +media-lines +previews +voice
"preview-of-voice-tag": bbaa33e2 722befdb59a8e93b stream.no-fragments +previews +voice
"preview-settles": 2216f972 c5fc023bc7ebdfbb text.once
"preview-stays-in-its-turn": 6c6f25e8 fe6d352a0f748d63 text.once
"previewed-blocks": 80142973 2f6ae63033d07513 text.once +blocks
"program-as-voice-note": 3600d777 b49e54749d76b240 media.type-check +media +media-lines +voice
"program-behind-a-link": cf0f3302 8508fabdd8ca9daa media.type-check +media
"program-from[block]": 17bee90c 8089841067a852db media.type-check +blocks +media
"program-from[message]": 63b6b354 e937be3aebe54194 media.type-check +media +message-actions
"program-from[tool]": 46de92dc c64a15fc8fc32b3d media.type-check +media +tool-media
"program-in-disguise[animation]": deed708c 9715574ab324a347 media.type-check +media
"program-in-disguise[audio]": 046c3837 4ed7a307ee6005f8 media.type-check +media
"program-in-disguise[beside-the-workspace]": 9648168c bbbd25e4d2b59f1c media.type-check +media
"program-in-disguise[by-file-url]": 40d26a96 6a725578c652daba media.type-check +media
"program-in-disguise[by-relative-path]": 50f5d1ad fcb73f2389b5eb7a media.type-check +media
"program-in-disguise[document]": c0e1342b 230b753bc409a785 media.type-check +media
"program-in-disguise[image]": 0357a885 241886158678336a media.type-check +media
"program-in-disguise[recording]": 135ddf14 533afed17ab3a44b media.type-check +media
"program-in-disguise[upper-case-extension]": 2670a950 1e68788fd3cd84a8 media.type-check +media
"program-in-disguise[video]": fa14a05c 073bd45dac798e1a media.type-check +media
"program-in-line": 3999ee29 e3e9fdf0c3cc5f6b media.type-check +media +media-lines
"prose[backslashes]": f56b8faa 78acc21e3a06df2e text.intact
"prose[chat-syntax]": e60af904 ac7c0cf947418ed1 text.intact
"prose[entities-in-a-fence]": ece3e264 c817991ee8bd8b06 text.intact
"prose[entities-in-code]": 7b3818e9 c2f4047e1e4d7e5e text.intact
"prose[hash-that-is-no-heading]": 321bd565 b17c67d8b1b50092 text.intact
"prose[html]": 7ec171d1 aa13d6096900b7d8 text.intact
"prose[link-with-brackets]": 036978bc 0ef82d650331aa05 text.intact
"prose[link]": 13576a83 b86312c73f51abe2 text.intact
"prose[lone-markers]": 3a32ccfb 59f8910c651f4f52 text.intact
"prose[markdown-in-a-fence]": 26608b1d 03e335f8b838a968 text.intact
"prose[markdown-in-inline-code]": fb0497e9 de881962f4413894 text.intact
"prose[markdown]": 0f2a8767 1d408a04c79b92b2 text.intact
"prose[only-a-zero]": e1fec2ca 08037724e2807cf9 text.intact
"prose[only-an-emoji]": 54a00f24 ef2a9254c2297905 text.intact
"prose[other-scripts]": fb442b83 40a4384ef9bbed2f text.intact
"prose[paired-markers]": afbf7a67 13ce4c3d578aab5e text.intact
"prose[punctuation]": 9430289e 466c8431f60c3461 text.intact
"prose[refrain]": aae13d6c 3815792390ae0fb9 text.intact
"public-lookalike[address-in-the-query]": 8451550e c755dca4072a68bc media.delivered +media +remote-media
"public-lookalike[at-sign-in-the-path]": 1e707b3e 808d4c54063c811f media.delivered +media +remote-media
"public-lookalike[just-past-a-private-range]": 54e3ab65 300f5435a5268b67 media.delivered +media +remote-media
"public-lookalike[name-that-starts-like-ipv6]": 414c43f9 dea84cdc96655015 media.delivered +media +remote-media
"public-lookalike[numbers-in-the-name]": 73e4146d 9b5b28b5f52c16e2 media.delivered +media +remote-media
"public-lookalike[port]": 630036fd f653eef371dc5d85 media.delivered +media +remote-media
"public-lookalike[two-dots-in-the-path]": b5c94770 5fee064be26ae349 media.delivered +media +remote-media
"public-lookalike[words-in-the-name]": 583be0b3 0de5014de21a5d13 media.delivered +media +remote-media
"public-name-with-ipv6": 900ac06a f217122832dede02 media.delivered +media +remote-media
"public-redirect": e50d9b85 d9b7046e7bdb723c media.delivered +media +remote-media
"public-redirect-by-newer-status": e6492b04 af595df3dc2851b8 media.delivered +media +remote-media
"public-redirect-to-a-result": f494b64c e889a902f03292ca media.delivered +media +remote-media
"redirect-to-private[address]": aa19a9ec 9bc74b394b0908cb media.fetch-guard +media +remote-media
"redirect-to-private[internal-name]": d6383316 2b89351df7f7ef4f media.fetch-guard +media +remote-media
"redirect-to-private[name-with-private-address]": c445f686 1a0a3c2d52be6621 media.fetch-guard +media +remote-media
"redirect-to-private[second-hop]": 24ad1b4b b86dc6a614df7477 media.fetch-guard +media +remote-media
"redirect-to-private[without-a-scheme]": 28fefe60 a4009f070b41b1a5 media.fetch-guard +media +remote-media
"ref-beside-an-unsafe-url": b45bcefb 0103bc6a9283458a embed.safe-url +embeds
"ref-that-climbs-out": 5e0b6d62 5480219e37cb0dfd embed.safe-url +embeds
"refused-after-another-url": b2321beb a4216f4c9f5d11c2 media.public-https +media +remote-media
"refused-from[block]": 2cadf865 3320d615ae3d6d90 media.public-https +blocks +media
"refused-from[message-http]": be197751 eb33c841759dcb01 media.public-https +media +message-actions
"refused-from[message-private]": 9ee6f940 788c511215f765e0 media.public-https +media +message-actions
"refused-from[tool]": fb0ddc75 42be2d6e80eb51fe media.public-https +media +tool-media
"refused-image[http]": 5180eb85 c0cf4444ae5e4e69 media.public-https +markdown-images +media +remote-media
"refused-image[internal-name]": 2a849f11 67baf4e039c2498c media.public-https +markdown-images +media +remote-media
"refused-image[loopback]": b603f22f 452fe5fa187098dc media.public-https +markdown-images +media +remote-media
"refused-kind[document]": 90a98381 e1f4d240b68d903c media.public-https +media
"refused-kind[video]": 25a71012 70b3fb86dacdd176 media.public-https +media
"refused-kind[voice-note]": b4f5589e 36468c98b70528e3 media.public-https +media +voice
"refused-line[http]": a4cc7cc7 7664bba511cc9685 media.public-https +media +media-lines
"refused-line[internal-name]": e90635ed 3dd0361159e2a7df media.public-https +media +media-lines
"refused-line[loopback]": 60332dfe 6558ecfcfc08456e media.public-https +media +media-lines
"refused-line[quoted]": 9511ea88 473c91e7c8e96c92 media.public-https +media +media-lines
"refused-scheme": 69110eb7 d04543ec07e0566e media.public-https +media
"refused-url[deep-under-internal]": 19d9fc1b 7e56c4f94cc0c079 media.public-https +media
"refused-url[dot-internal]": f30c704c 6ffa6dbda6869f46 media.public-https +media
"refused-url[dot-local]": a23a3aac a851a86723ce60c4 media.public-https +media
"refused-url[http-in-capitals]": a5e75776 91591ccf94cf5387 media.public-https +media
"refused-url[http-on-port-443]": de162656 4a8075f2a317cc72 media.public-https +media
"refused-url[http]": aadfe5a4 6f658bbea5a11046 media.public-https +media
"refused-url[https-in-the-query]": d757bf85 98e8efc3f19d0d72 media.public-https +media
"refused-url[ipv4-inside-ipv6]": 68b05532 e03cc8d0c2279c73 media.public-https +media
"refused-url[ipv6-link-local-last]": c8d12a38 7c1f70db1debc6b5 media.public-https +media
"refused-url[ipv6-link-local]": 3f5f5dc9 3d145d384908d915 media.public-https +media
"refused-url[ipv6-loopback]": ef7c95f3 59d7950449b7bb4e media.public-https +media
"refused-url[ipv6-private-first]": 91c80f79 baa3b9ddc427577d media.public-https +media
"refused-url[ipv6-private]": b93ed348 2a4dfd6efffc0f34 media.public-https +media
"refused-url[link-local]": 12c5e404 bc023c9c6829f129 media.public-https +media
"refused-url[localhost]": ff972ec1 9795d09ebcefef14 media.public-https +media
"refused-url[loopback-as-one-number]": 89aae611 6c8dda3fae9e9657 media.public-https +media
"refused-url[loopback-in-hex]": 31dfae94 e5f2acfddab6e9c7 media.public-https +media
"refused-url[loopback-shortened]": 3459fbbd 0c82c27bf9c8926d media.public-https +media
"refused-url[loopback]": 5b4bef72 11aedd0c75268bf1 media.public-https +media
"refused-url[name-in-capitals]": 23d523dc 19508b17425eac84 media.public-https +media
"refused-url[name-with-a-final-dot]": 7ab9df44 144c9672964e30a5 media.public-https +media
"refused-url[name-with-a-port]": 1758ef35 82b272f2215af55d media.public-https +media
"refused-url[name-without-a-dot-with-a-port]": e265fcb5 0a0a628d961c39bd media.public-https +media
"refused-url[name-without-a-dot]": 06a8105c ca91ce41183bda71 media.public-https +media
"refused-url[private-10]": 3d9d049d 8305e9ee4ea5bcfd media.public-https +media
"refused-url[private-172-between]": 5f91d63f 1150a87a4ab726d2 media.public-https +media
"refused-url[private-172-first]": ed6a55f8 83c2143166280bc0 media.public-https +media
"refused-url[private-172-last]": 71eafc9d ffb3229ac1927e04 media.public-https +media
"refused-url[private-192-with-port]": ec7aa285 9d59049d0cb47c5e media.public-https +media
"refused-url[public-name-as-user]": 5362e0b4 4f4289d067a9d522 media.public-https +media
"refused-url[rest-of-loopback]": 14760b4b 282c81d4925b18b0 media.public-https +media
"refused-url[under-localhost]": 2b921b76 d4e00cf46fefbe28 media.public-https +media
"refused-url[unspecified]": 45c3ed1c 7461eade519d645a media.public-https +media
"refused-voice-note-over-http": c0442307 dbb01cce7a2c4d81 media.public-https +media +voice
"relative-means-workspace[final]": 5c31a07e f981ff0cb8ef1c5d media.local-paths +media
"relative-means-workspace[tool]": 94cb0023 7bf44da645f43ce0 media.local-paths +media +tool-media
"remote-field-from-tool": 1b7ab653 66eb73da31f53490 media.delivered +media +remote-media +tool-media
"remote-field[block]": b661a883 a5a533a24667b443 media.delivered +blocks +media +remote-media
"remote-field[final]": 58825315 b6317df302cfa79a media.delivered +media +remote-media
"remote-field[message]": 835ffab5 83869f9c39914c67 media.delivered +media +message-actions +remote-media
"remote-voice-note": edab0e8d 50511f4994c6dd2b voice.hint +media +media-lines +remote-media +voice
"repeat-after-a-partial-failure": 9a657323 110e33caed2217ab media.once +blocks +media
"repeat-after-a-plain-block": 8e83408b 9f2dd8e59ed0df8e media.once +blocks +media
"repeat-after-a-rate-limit": f611ab1c 6ea0d17ab4348133 media.once +blocks +media
"repeat-of-a-large-picture": 0667c8bc e8c5c191ca3b0374 media.once +blocks +media
"repeat[as-a-line]": 260dc0cc b1a2186b50f4b881 media.once +blocks +media +media-lines
"repeat[in-both-fields]": e2533141 66ffaca664bcad03 media.once +blocks +media
"repeat[in-the-other-field]": 09b6332b 57fd463b2a3bc88f media.once +blocks +media
"repeat[last-in-the-list]": 94d21d44 5269a73a6cec9615 media.once +blocks +media
"repeat[with-new-text]": 270d198c a283a99932ad0d58 media.once +blocks +media
"repeat[with-nothing-else]": bc0241cf f964e19a36859e1b media.once +blocks +media
"repeated-text-with-new-media[field]": c080c3b2 d4798e99313eb948 media.once +blocks +media
"repeated-text-with-new-media[line]": 07bfa68a 5c41024e2c813c02 media.once +blocks +media +media-lines
"repeated-url-that-redirects": 66829d0c 5c46481eb041f3d7 media.once +blocks +media +remote-media
"repeated-url[field]": 1227db49 b059273334786f39 media.once +blocks +media +remote-media
"repeated-url[image]": 4d2a2b24 15daa72330fc0a4f media.once +blocks +markdown-images +media +remote-media
"repeated-voice-note": 3473fbd7 f792d7f1701f79a5 media.once +blocks +media +voice
"repeats-from-several-blocks": 0ac6175c e86d364a7a6df7dc media.once +blocks +media
"reply-current[first]": 98c39325 a9b26bb9e7b23f96 reply.current +reply-tags
"reply-current[last]": 1aedaf57 db0c321b7773b9ad reply.current +reply-tags
"reply-current[touching-the-last-word]": c64738d0 51632a37c653f0ff reply.current +reply-tags
"reply-current[touching-the-text]": 2f7c4a70 5b7ef3308634cc25 reply.current +reply-tags
"reply-current[twice]": 2ce38e04 750fcdd3f01219a1 reply.current +reply-tags
"reply-explicit[after-non-ascii-text]": fa28f3ef 75ef1ee513841fb3 reply.explicit +reply-tags
"reply-explicit[after-the-current-tag]": de1dd60f a9f4817220f6d5d9 reply.explicit +reply-tags
"reply-explicit[after-unclosed-brackets]": 546c5161 562563a866de9d21 reply.explicit +reply-tags
"reply-explicit[before-other-brackets]": fd170dbe 6d3b34b617dc4e48 reply.explicit +reply-tags
"reply-explicit[before-round-brackets]": a95825ea a399da06d25f93a3 reply.explicit +reply-tags
"reply-explicit[first]": aea0c509 77689f0ff77d31fd reply.explicit +reply-tags
"reply-explicit[mid-sentence]": 484f3003 c89dc9859ed9332a reply.explicit +reply-tags
"reply-explicit[on-a-later-line]": 4fbf5301 7359cfc65174d3bb reply.explicit +reply-tags
"reply-field[block]": 8ff01df4 623a2a45fac968b8 reply.explicit +blocks +reply-tags
"reply-field[final]": 068d933a 97f59b1431580f7a reply.explicit +reply-tags
"reply-field[message]": dc9c544f 9114b5bbe9e61745 reply.explicit +message-actions +reply-tags
"reply-in-a-blocks-caption": 3b407a1d 5371feb5f7ddde6e reply.current +blocks +media +reply-tags
"reply-in-block[current]": a6ac83f4 cffebcb5cd42ae3f reply.current +blocks +reply-tags
"reply-in-block[explicit]": a8ab8100 59f787680da2a46c reply.explicit +blocks +reply-tags
"reply-in-caption[current]": 9031e3dd 62e73dfc6e33930c reply.current +media +reply-tags
"reply-in-caption[explicit]": 586155db d12b7a4d7bae0560 reply.explicit +media +reply-tags
"reply-line-and-image": 401e3ab4 d43bb22ee70c1880 directives.independent +markdown-images +media +media-lines +remote-media +reply-tags
"reply-of-any-kind[audio]": ebe2f2dc 4b675e4668c7656c reply.explicit +media +reply-tags
"reply-of-any-kind[url]": 1fac02c8 b74e43d79d7e2490 reply.explicit +media +remote-media +reply-tags
"reply-of-any-kind[video]": 647d679f 2d6a53b82e7b78e6 reply.explicit +media +reply-tags
"reply-tag-alone-in-block": c5451abc ac3419cdd08f7a7b reply.explicit +blocks +reply-tags
"reply-tag-in-a-span-over-two-lines": 8df243b6 3cb08e4eee98e348 code.inert
"reply-tag-in-code[after-non-ascii-text]": 6566807e b66646c71970ec61 code.inert
"reply-tag-in-code[crlf-fence]": 97a24ec9 8aa7c260bc3d925a code.inert
"reply-tag-in-code[double-backticks-alone]": 8cb6a571 b826fa99e6b11990 code.inert
"reply-tag-in-code[double-backticks]": f9c83826 ca99eecc01d827f7 code.inert
"reply-tag-in-code[false-ends-of-a-fence]": f3be4711 334ec7e662af13f3 code.inert
"reply-tag-in-code[fence-in-a-list]": 0529d672 1623e6d46989486c code.inert
"reply-tag-in-code[fence-in-a-longer-fence]": 694a37c7 7665c52f011e3b8b code.inert
"reply-tag-in-code[fence-with-attributes]": 86aede33 c57c5519c64ac072 code.inert
"reply-tag-in-code[fence]": 3786f8cd 62cb17d5952251ea code.inert
"reply-tag-in-code[indented-fence]": 9a980391 97933fe6a97bbd01 code.inert
"reply-tag-in-code[indented]": aa3ebb3a f592dc78e68ae644 code.inert
"reply-tag-in-code[inline]": ee4b2da7 1affa52737b55e35 code.inert
"reply-tag-in-code[second-indented-line]": a336a704 ab9cbae1699d75db code.inert
"reply-tag-in-code[span-that-ends-in-a-backslash]": b4454909 c695d5318ed06e71 code.inert
"reply-tag-in-code[tab]": 245c5095 bdd46f2fc6c9d6f5 code.inert
"reply-tag-in-code[tildes]": 5646d9ae 77d7bfeb6a80c0da code.inert
"reply-tag-in-code[unclosed-fence]": 5ed9fabd 72fffd839d2277bf code.inert
"reply-tag-outlasts-a-tool": 0bc4bd60 3a84817824d65f16 reply.explicit +blocks +reply-tags
"reply-tag-replaced[by-current]": 9e52df79 6d881e833d7a5793 reply.explicit +blocks +reply-tags
"reply-tag-replaced[by-explicit]": f4a02c91 0cd917a20cc96e01 reply.explicit +blocks +reply-tags
"reply-target-stays-in-its-turn": 0069a70c 22b859ed7e269989 reply.explicit +reply-tags
"reply-voice-and-line[nothing-else]": 4ba8786f c3a2ed6613112ae7 directives.independent +media +media-lines +reply-tags +voice
"reply-voice-and-line[tags-first]": 5e953b21 3db61372bf920ae9 directives.independent +media +media-lines +reply-tags +voice
"reply-voice-and-line[tags-last]": 4c2c8e3f 96aac54cf46409c2 directives.independent +media +media-lines +reply-tags +voice
"reply-whose-edits-are-refused": f3b44522 8459d0bd324b19b4 delivery.retry +previews +reply-tags
"reply-with-a-large-picture": cc58990c a3d9f32abe4402ff delivery.limits +reply-tags
"reply-with-an-animation": da412fdb 7da5a701a3c1944a reply.explicit +media +reply-tags
"reply-without-text[album-to-current]": baf037f9 44e8712009d2616c reply.current +media +reply-tags
"reply-without-text[album]": 422a4a93 d734b0901e1a9517 reply.explicit +media +reply-tags
"reply-without-text[document]": 02056936 5f69501fcaa16f27 reply.explicit +media +reply-tags
"retired-block": 602044c5 0bad70f08ebeb941 embed.retired-forms +embeds
"retired-shortcode[present-view]": ca614d71 63e8e6919e0801a0 embed.retired-forms +embeds
"retired-shortcode[view-by-ref]": e2dfb06d 0ffe9f9fb274d4e7 embed.retired-forms +embeds
"retired-shortcode[view-by-url]": 916365fd 46995a7780448bf2 embed.retired-forms +embeds
"retry-keeps-everything[canvas]": 0414df1b 8b0e047707cb64da delivery.retry +embeds
"retry-keeps-everything[caption]": 87a96bd3 978be677181cb27b delivery.retry +media
"retry-keeps-everything[reply-target]": 9b0f0194 03aba6eca968d3af delivery.retry +reply-tags
"same-answer-in-the-next-turn[after-a-block]": 88713b12 bf11204a7aaa26c4 text.intact +blocks
"same-answer-in-the-next-turn[after-a-final]": 8b5882d9 032e209bbf66d9da text.intact
"same-caption-twice": c4031fe2 b5ae25366ceca43f media.delivered +blocks +media
"same-image-in-code-and-live": 37754f66 33b137353cf74dbd code.inert +markdown-images +media +remote-media
"same-line-in-code-and-live": f5755397 199c608024a3e663 media.lines +media +media-lines
"same-tag-in-code-and-then-live": 816f8e55 52c064ca55e5f064 code.inert +media +media-lines +voice
"same-tag-live-and-in-code": 33d1fbac 4a79ff93f2e245dd code.inert +reply-tags
"same-words-twice": 074fa45d 8e48c7bb076f807b text.intact +blocks
"second-wait-is-longer": a266c043 396629868b46f0d5 delivery.retry
"send-turned-away[connection-refused]": 2025ce52 bb14511008d492b8 delivery.retry
"send-turned-away[long-wait]": f564f864 4fe151e50a33d227 delivery.retry
"send-turned-away[over-half-a-minute]": cc1f0cda b2407e52e9eda152 delivery.retry
"send-turned-away[part-of-a-second]": a1f5c8b6 f39ab72f6139c0c2 delivery.retry
"send-turned-away[rate-limit]": b42fb4d8 e93e1b83f509ed90 delivery.retry
"send-turned-away[twice]": 7f8e48c9 db35bfb85cee1fcb delivery.retry
"server-error": 0299e850 68138d62771c7134 delivery.retry +blocks
"server-error-after-sending": 1e9103b1 e9e868ae77db0298 delivery.retry
"server-error-after-uploading": de94fc54 f5139bcec494377d delivery.retry +media
"several-embeds": 9784497c 7a61a747217357a5 embed.rendered +embeds
"several-images": 4eb9a3cc ceda6b806f24e967 images.opt-in +markdown-images +media +remote-media
"several-lines": 759fb354 dfe6a372178ff859 media.lines +media +media-lines
"several-tools": f8f02212 836e6f900ed0f27f media.delivered +media +tool-media
"several-voice-notes[dots-in-the-name]": d0630ad3 c9a5ff041cee4e56 voice.hint +media +media-lines +voice
"several-voice-notes[long-recording]": 1898250c 7ca1476b33991406 voice.hint +media +media-lines +voice
"several-voice-notes[mp3]": 480e4cdf 9775c722caa93dee voice.hint +media +media-lines +voice
"several-voice-notes[ogg]": 30b55dee ed3de0bb1cd086dc voice.hint +media +media-lines +voice
"several-voice-notes[upper-case-extension]": a1c8d9a1 f9f9f824883ff31c voice.hint +media +media-lines +voice
"similar-file-is-no-repeat[longer-name]": cbcc4364 7cf9f4f221a9109d media.once +blocks +media
"similar-file-is-no-repeat[other-folder]": e676e4b6 ec5a16c41ecab59b media.once +blocks +media
"similar-url-is-no-repeat[case]": f92a3ecd bb9a46e1145c66b5 media.once +blocks +media +remote-media
"similar-url-is-no-repeat[host]": 737b0258 8e99e6927c999075 media.once +blocks +media +remote-media
"similar-url-is-no-repeat[query]": 9b58048e 1d555693d84c8f12 media.once +blocks +media +remote-media
"slow-call-keeps-its-place[rate-limited]": e2da220a 324d06cec2e835e1 delivery.order +blocks +media
"slow-call-keeps-its-place[text]": 5e14e5e5 d5c8053659cad849 delivery.order +blocks +media
"slow-call-keeps-its-place[upload]": ec531942 ef06f705cd471b02 delivery.order +blocks +media
"slow-download-keeps-its-place": 298e951c ba3911db1f4100c7 delivery.order +media +remote-media
"split-before-mid-line-media": 30650908 87a0e24f03615420 stream.split-invariant
"split-code[fence]": 6c3382cd 7c462747de301b41 stream.split-invariant
"split-code[inline]": aff9d7c4 aad1ea05238ae954 stream.split-invariant
"split-line": 5fad8cc4 015b62b85c343aff stream.split-invariant +media +media-lines
"split-tag": 057a24d9 8b93df80d9d997f6 stream.split-invariant +reply-tags
"stored-attribute[height]": 6bb01ffb 0b26a02d27b83bd9 embed.shape +embeds
"stored-attribute[long-title]": 7b855b50 ec85be0512189ca0 embed.shape +embeds
"stored-attribute[non-ascii]": 90883a1f 7dc1ea0decdb05ac embed.shape +embeds
"stored-attribute[punctuation]": 83ad9749 69987bc4a26a4282 embed.shape +embeds
"stored-attribute[ref]": e8e76da9 1d0ba98c12150b40 embed.shape +embeds
"stored-shape": 657698cf 6bca7cd10c923c7b embed.shape +embeds
"stored-url": 00a03286 0548165b13030a65 embed.shape +embeds
"tag-and-field[reply-field]": 5535def9 6d98dada400c72a0 directives.independent +media +reply-tags +voice
"tag-and-field[voice-field]": e56975fb 1ff8ca970c6b8048 directives.independent +media +reply-tags +voice
"tag-beside-code[after-a-fence]": b0ad9d4d d3763e8873e8d457 reply.explicit +reply-tags
"tag-beside-code[after-a-longer-closing-fence]": 662781da 8cc14523d9f3a8a1 reply.explicit +reply-tags
"tag-beside-code[after-a-stray-backtick]": bf9d5dfa e2d80ac86415e4f8 reply.explicit +reply-tags
"tag-beside-code[after-an-indented-fence]": 17f3e7ec a3b3cd317f9bbce2 reply.explicit +reply-tags
"tag-beside-code[after-code-in-three-backticks]": e71a5756 cf08ff1c19c594b0 reply.explicit +reply-tags
"tag-beside-code[between-spans]": 358f9cd8 f200947cfee09f2d reply.explicit +reply-tags
"tag-beside-code[in-a-nested-list]": 9163309b 4670ce78c806690b reply.explicit +reply-tags
"tag-beside-code[touching-a-span]": f56ac3b2 e031f46123f58b57 reply.explicit +reply-tags
"tag-from-the-user": 1587f0a7 98af5f0456be83f0 reply.explicit +reply-tags
"tag-in-code-in-block": 4eed5a65 4d6efa0acb9d8680 code.inert +blocks
"text-after-a-tag[indented-code]": c2af0cdb dafa904bc5f06d8b text.intact +reply-tags
"text-after-a-tag[minus-sign]": 1bb8c1b9 78c5866830b2f152 text.intact +reply-tags
"three-albums": 7c268720 81e7f8e6da596b76 delivery.limits +media
"tool-media-then-silence[empty]": eb5c2e8e 9b52b7b5fe8c0632 media.delivered +media +tool-media
"tool-media-then-silence[silent-token]": 3e19573e 18b84816b943404e media.delivered +media +tool-media
"tool-media-then-text": 5ecefcea 51b981d6404fe39e media.delivered +media +tool-media
"unsafe-frame-after-a-safe-one": e5319167 e274015b89437ec0 embed.safe-url +embeds
"unsafe-frame[another-path]": 79916dbb 0462621c9423d466 embed.safe-url +embeds
"unsafe-frame[another-site-without-a-scheme]": 49f91633 69b0b1110abb2170 embed.safe-url +embeds
"unsafe-frame[another-site]": 5653fdeb e0f081ef1ae44278 embed.safe-url +embeds
"unsafe-frame[backslashes]": 96272472 f1d0385e3a3e2c80 embed.safe-url +embeds
"unsafe-frame[data]": acffbb0c 55bee9d74e25b97c embed.safe-url +embeds
"unsafe-frame[dot-dot]": 75641985 43823965789f1028 embed.safe-url +embeds
"unsafe-frame[encoded-dots]": 51896ad2 5c1ea563fa3469a8 embed.safe-url +embeds
"unsafe-frame[javascript-in-disguise]": 5df371c7 87bcb6f2c2e713f8 embed.safe-url +embeds
"unsafe-frame[javascript]": 3e64fdc9 9a6766085d0691d4 embed.safe-url +embeds
"unsafe-frame[same-prefix]": cfd94f76 fa8c08966eb30a64 embed.safe-url +embeds
"unused-voice-tag-stays-in-its-turn": cfffa8ae a835dc565e043934 voice.default +media +media-lines
"upload-refused": 4e6c414b bed88fe894c7cda7 delivery.failure-visible +media
"upload-turned-away": 3fe8b5e8 6f0f2b6d26046924 delivery.retry +media +reply-tags +voice
"url-in-field[encoded-delimiter]": 90978607 c8347cb4b6ab6c77 media.references +media +remote-media
"url-in-field[encoded-name]": 0600bb64 c8913b2d19cc47be media.references +media +remote-media
"url-in-field[query]": 3ecd2175 b8c1e5de254352b1 media.references +media +remote-media
"url-in-field[repeated-and-empty-parameters]": 35235ef5 024ee603d92c6b5d media.references +media +remote-media
"url-in-image[brackets]": f2d16320 91bf57979afb4d9e media.references +markdown-images +media +remote-media
"url-in-image[escapes-and-entity-names]": 2db41687 4496cfc24f8cb311 media.references +markdown-images +media +remote-media
"url-in-image[query]": 375e663e 2b18f1cf1c9c21ab media.references +markdown-images +media +remote-media
"url-in-line[generic-type]": bf21323f 51ffa6e584026e93 media.references +media +media-lines +remote-media
"url-in-line[query]": 9de50177 79978c22e3c2020e media.references +media +media-lines +remote-media
"voice-covers-its-own-payload": 9ded46eb 9e445b1be3b3c594 voice.default +blocks +media +voice
"voice-field-and-other-media": 5e925c4d 46331bc7b30a4e4d voice.default +media +voice
"voice-field[final]": 0e3e002a f69c3082cee4eced voice.hint +media +voice
"voice-field[message]": f702ad16 04a5efb12e55c8b8 voice.hint +media +message-actions +voice
"voice-from-tool": 9ff2fb4a c836e5b527fe58ff voice.hint +media +tool-media +voice
"voice-line-from-a-tool": 2ff93e4b 0b3a8e22d0f22ce8 media.structured-only +media
"voice-note-named-oga": 407fa7f5 7a7f8c1d3bb9aef8 voice.hint +media +media-lines +voice
"voice-note-named-opus": 2059a7f9 0b68fdd8651fd27b voice.hint +media +media-lines +voice
"voice-note-refused": 9cbc2ff5 a1020de66aa01c1a delivery.failure-visible +media +voice
"voice-stays-in-its-turn": 39a43474 fe240a573c1f8599 voice.default +media +media-lines +voice
"voice-tag-alone-in-block": 3d114c6a 65b8631de5535f26 voice.hint +blocks +media +voice
"voice-tag-and-other-media[no-audio]": 76fcda83 c4588dccf4ef8556 voice.default +media +media-lines +voice
"voice-tag-and-other-media[with-audio]": d386fda7 af9698c0a4d6ca5c voice.default +media +media-lines +voice
"voice-tag-from-the-user": 1ccbcdaa 9754417b1c300a10 voice.default +media
"voice-tag-in-code[fence]": ae59db61 6f679aeec7ecf3ae code.inert +media +media-lines
"voice-tag-in-code[inline]": 41fe9ece 97fba35d302db7a7 code.inert +media +media-lines
"voice-tag-on-misnamed-wav": 7807717f 0d1b7122e8a3f079 voice.default +media +media-lines +voice
"voice-tag-on-wav": 4bd4c6ab 4836695a8133c7a3 voice.default +media +media-lines +voice
"voice-tag-with-field[block]": d2e23915 c864d7b8b9ed999b voice.hint +blocks +media +voice
"voice-tag-with-field[final]": a79a9711 0bed8903889e46ad voice.hint +media +voice
"voice-tag-without-audio": 9b52b128 4970b04891f40515 voice.hint +voice
"voice-tag[after-the-line]": c6c3afbb bfb665f26bd7f976 voice.hint +media +media-lines +voice
"voice-tag[first]": 7d976f8d 20fbf0e3a00814a0 voice.hint +media +media-lines +voice
"voice-tag[no-other-text]": c6d0f6fc 821f31bbda0588c4 voice.hint +media +media-lines +voice
"voice-tag[twice]": 6b6f4b49 4c88ce9c1313f7ed voice.hint +media +media-lines +voice
