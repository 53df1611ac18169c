name: eval

on:
  # GitHub turns this off in a public repository that has been idle for 60 days.
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      agent:
        description: The agent
        default: typesafe_costmap
      model:
        description: The model that it asks; by default those of the models file, or jev-latest
      models:
        description: A models file
      api:
        description: How the server is asked, systemone, chat or responses
      robot:
        description: The robot, in place of the scenes' own
      task:
        description: The file of your own task, which the suite's cases name
      min_success:
        description: Fail if the success rate is below this, from 0 to 1
      min:
        description: Fail if a mean is below its bound, such as spl=0.8,myMeasure=2
      max:
        description: The same if a mean is above its bound
      suite:
        description: The suite
        default: apartment
      tags:
        description: Run only the cases with these tags; a space between two means both, and a comma either
      sample:
        description: Run only this many cases, spread over the scenes
      blind:
        description: Add each model's blind control
        type: boolean
        default: false
      shards:
        description: How many jobs share the episodes
        default: "3"
      max_cost:
        description: The cap in USD for all shards together
        default: "3"
      max_tokens:
        description: The same in tokens, for remote models with no price; by default a million
      accept:
        description: Make this run the reference, without comparing
        type: boolean
        default: false
      publish:
        description: Publish the run on GitHub Pages
        type: boolean
        default: false

permissions:
  contents: read

# Two runs at once would each add to the history without the other.
concurrency: eval

defaults:
  run:
    shell: bash

env:
  NO_COLOR: "1"
  DENO_VERSION: 2.9.6
  NAVEVAL: deno task -q
  TYPESAFE_BASE_URL: ${{ vars.TYPESAFE_BASE_URL }}
  MIN_SUCCESS: ${{ inputs.min_success || vars.NAVEVAL_MIN_SUCCESS }}
  MIN: ${{ inputs.min || vars.NAVEVAL_MIN }}
  MAX: ${{ inputs.max || vars.NAVEVAL_MAX }}

jobs:
  plan:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    env:
      AGENT: ${{ inputs.agent || 'typesafe_costmap' }}
    outputs:
      shards: ${{ steps.plan.outputs.shards }}
      cap: ${{ steps.plan.outputs.cap }}
      tokens: ${{ steps.plan.outputs.tokens }}
      agent: ${{ steps.plan.outputs.agent }}
      model: ${{ steps.plan.outputs.model }}
      models: ${{ steps.plan.outputs.models }}
      api: ${{ steps.plan.outputs.api }}
      robot: ${{ steps.plan.outputs.robot }}
      task: ${{ steps.plan.outputs.task }}
      suite: ${{ steps.plan.outputs.suite }}
      tags: ${{ steps.plan.outputs.tags }}
      sample: ${{ steps.plan.outputs.sample }}
      blind: ${{ steps.plan.outputs.blind }}
      weights: ${{ steps.plan.outputs.weights }}
      series: ${{ steps.plan.outputs.series }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      # Planning loads the agent but no model, so only an agent in another process needs the requirements.
      - uses: actions/setup-python@v6
        id: python
        if: hashFiles('requirements.txt') != '' && (endsWith(env.AGENT, '.py') || startsWith(env.AGENT, 'exec:'))
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
        if: steps.python.outcome == 'success'
      - name: Plan
        id: plan
        env:
          TYPESAFE_API_KEY: ${{ secrets.TYPESAFE_API_KEY }}
          MODEL_API_KEY: ${{ secrets.MODEL_API_KEY }}
          MODEL: ${{ inputs.model || vars.NAVEVAL_MODEL }}
          MODELS: ${{ inputs.models || vars.NAVEVAL_MODELS }}
          API: ${{ inputs.api || vars.NAVEVAL_API }}
          ROBOT: ${{ inputs.robot || vars.NAVEVAL_ROBOT }}
          TASK: ${{ inputs.task || vars.NAVEVAL_TASK }}
          SUITE: ${{ inputs.suite || 'apartment' }}
          TAGS: ${{ inputs.tags || vars.NAVEVAL_TAGS }}
          SAMPLE: ${{ inputs.sample || vars.NAVEVAL_SAMPLE }}
          BLIND: ${{ (inputs.blind || vars.NAVEVAL_BLIND == 'true') && 'true' || '' }}
          SHARDS: ${{ inputs.shards || '3' }}
          MAX_COST: ${{ inputs.max_cost || '3' }}
          MAX_TOKENS: ${{ inputs.max_tokens }}
        run: |
          IFS=, read -ra mins <<< "$MIN"
          IFS=, read -ra maxes <<< "$MAX"
          read -ra tags <<< "$TAGS"
          $NAVEVAL matrix --agent "$AGENT" --model "$MODEL" --suite "$SUITE" \
            ${MODELS:+--models "$MODELS"} ${API:+--api "$API"} ${ROBOT:+--robot "$ROBOT"} ${TASK:+--task "$TASK"} \
            ${MIN_SUCCESS:+--min-success "$MIN_SUCCESS"} "${mins[@]/#/--min=}" "${maxes[@]/#/--max=}" \
            "${tags[@]/#/--tag=}" ${SAMPLE:+--sample "$SAMPLE"} ${BLIND:+--blind} ${MAX_TOKENS:+--max-tokens "$MAX_TOKENS"} \
            --shards "$SHARDS" --max-cost "$MAX_COST" --markdown "$GITHUB_STEP_SUMMARY" >> "$GITHUB_OUTPUT"

  shard:
    needs: plan
    runs-on: ubuntu-latest
    timeout-minutes: 130
    env:
      HAS_HF_TOKEN: ${{ secrets.HF_TOKEN != '' }}
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(needs.plan.outputs.shards) }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/setup-python@v6
        if: hashFiles('requirements.txt') != ''
        with:
          python-version: "3.12"
      - run: pip install -r requirements.txt
        if: hashFiles('requirements.txt') != ''
      # A pull request can read the cache, so weights that a token may have unlocked stay out of it.
      - uses: actions/cache@v5
        if: needs.plan.outputs.weights != '' && env.HAS_HF_TOKEN != 'true'
        with:
          path: ~/.cache/huggingface/hub
          key: weights-${{ needs.plan.outputs.weights }}
      - name: Drive
        # Shorter than the job's limit, to leave time for the upload.
        timeout-minutes: 120
        env:
          TYPESAFE_API_KEY: ${{ secrets.TYPESAFE_API_KEY }}
          MODEL_API_KEY: ${{ secrets.MODEL_API_KEY }}
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
          AGENT: ${{ needs.plan.outputs.agent }}
          MODEL: ${{ needs.plan.outputs.model }}
          MODELS: ${{ needs.plan.outputs.models }}
          API: ${{ needs.plan.outputs.api }}
          ROBOT: ${{ needs.plan.outputs.robot }}
          TASK: ${{ needs.plan.outputs.task }}
          INPUT_USD: ${{ vars.NAVEVAL_USD_PER_MILLION_INPUT }}
          OUTPUT_USD: ${{ vars.NAVEVAL_USD_PER_MILLION_OUTPUT }}
          SUITE: ${{ needs.plan.outputs.suite }}
          TAGS: ${{ needs.plan.outputs.tags }}
          SAMPLE: ${{ needs.plan.outputs.sample }}
          BLIND: ${{ needs.plan.outputs.blind }}
          CAP: ${{ needs.plan.outputs.cap }}
          TOKENS: ${{ needs.plan.outputs.tokens }}
          SHARD: ${{ matrix.shard }}
        # With exec, the signal of a cancelled job reaches naveval, which then stops spending.
        run: |
          IFS=$'\t' read -ra names <<< "$MODEL"
          IFS=$'\t' read -ra tags <<< "$TAGS"
          exec $NAVEVAL eval ${AGENT:+--agent "$AGENT"} "${names[@]/#/--model=}" --suite "$SUITE" \
            ${MODELS:+--models "$MODELS"} ${API:+--api "$API"} ${ROBOT:+--robot "$ROBOT"} ${TASK:+--task "$TASK"} \
            "${tags[@]/#/--tag=}" ${SAMPLE:+--sample "$SAMPLE"} ${BLIND:+--blind} \
            ${TYPESAFE_BASE_URL:+--base-url "$TYPESAFE_BASE_URL"} \
            ${INPUT_USD:+--usd-per-million-input "$INPUT_USD"} ${OUTPUT_USD:+--usd-per-million-output "$OUTPUT_USD"} \
            --shard "$SHARD" --max-cost "$CAP" ${TOKENS:+--max-tokens "$TOKENS"} --out "runs/shards/${SHARD%/*}"
      - uses: actions/upload-artifact@v6
        if: always()
        with:
          name: shard-${{ strategy.job-index }}
          path: runs/shards
          overwrite: true
          retention-days: 7

  merge:
    needs: [plan, shard]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    outputs:
      site: ${{ steps.site.outputs.artifact }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/download-artifact@v7
        with:
          pattern: shard-*
          merge-multiple: true
          path: runs/shards
      - uses: actions/cache/restore@v5
        with:
          path: runs/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - uses: actions/cache/restore@v5
        with:
          path: runs/good
          key: good-${{ needs.plan.outputs.series }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: good-${{ needs.plan.outputs.series }}-
      - name: Merge
        id: merge
        run: |
          IFS=, read -ra mins <<< "$MIN"
          IFS=, read -ra maxes <<< "$MAX"
          $NAVEVAL merge --out runs/merged ${MIN_SUCCESS:+--min-success "$MIN_SUCCESS"} \
            "${mins[@]/#/--min=}" "${maxes[@]/#/--max=}" runs/shards/*
      - name: Summary
        if: ${{ !cancelled() && hashFiles('runs/merged/summary.md') != '' }}
        run: cat runs/merged/summary.md >> "$GITHUB_STEP_SUMMARY"
      - name: Compare with the reference
        if: ${{ !cancelled() && !inputs.accept && hashFiles('runs/merged/summary.md') != '' && hashFiles('runs/good/run.json') != '' }}
        run: $NAVEVAL compare runs/good runs/merged --markdown "$GITHUB_STEP_SUMMARY"
      - name: History
        id: history
        if: ${{ !cancelled() && hashFiles('runs/merged/summary.md') != '' }}
        run: $NAVEVAL history runs/merged --file runs/history.jsonl --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/cache/save@v5
        if: ${{ !cancelled() && steps.history.outcome == 'success' }}
        with:
          path: runs/history.jsonl
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: run
          path: |
            runs/merged
            runs/history.jsonl
          overwrite: true
      - name: Site
        id: site
        if: ${{ !cancelled() && steps.merge.outcome == 'success' && (inputs.publish || vars.NAVEVAL_PUBLISH == 'true') }}
        # Pages refuses two artifacts of one name, which a second attempt would leave.
        run: |
          $NAVEVAL report runs/merged --out runs/site
          echo "artifact=site-$GITHUB_RUN_ATTEMPT" >> "$GITHUB_OUTPUT"
      - uses: actions/upload-pages-artifact@v5
        if: ${{ !cancelled() && steps.site.outcome == 'success' }}
        with:
          name: ${{ steps.site.outputs.artifact }}
          path: runs/site
      # A reference that followed each passing night would let a slow decline through, one small step at a time.
      - name: Keep as the reference
        id: keep
        env:
          ACCEPT: ${{ inputs.accept }}
        run: |
          if [[ $ACCEPT == true || ! -f runs/good/run.json ]]; then
            rm -rf runs/good
            mv runs/merged runs/good
            echo "kept=true" >> "$GITHUB_OUTPUT"
            printf '\nThis run was compared with nothing, and is now the reference.\n' >> "$GITHUB_STEP_SUMMARY"
          fi
      - uses: actions/cache/save@v5
        if: steps.keep.outputs.kept == 'true'
        with:
          path: runs/good
          key: good-${{ needs.plan.outputs.series }}-${{ github.run_id }}-${{ github.run_attempt }}

  # The only job that may write. It runs none of the repository's code.
  publish:
    needs: merge
    if: ${{ !cancelled() && needs.merge.outputs.site != '' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/deploy-pages@v5
        id: deploy
        with:
          artifact_name: ${{ needs.merge.outputs.site }}
