import type { Action, Agent, Channel, Context, Observation } from "../agent/mod.ts";
import type { Answers, ModelRequest, Questions, Reply, Text, Twin } from "../model/mod.ts";

/**
 * What `variantOf(agent, variation)` changes. Whatever is left out stays as the agent has it, and so do its options.
 * The agent may be `typesafeDrive`, `typesafePolicy`, `typesafeCostmap` or `typesafeSearch`.
 *
 * @reference Agents
 */
export interface Variation<State, Need extends Channel> {
  /** Gives the state to send in place of the agent's own. */
  readonly state?: (state: State, observation: Observation<Need>) => Text;
  /** Gives the questions to ask. The agent still needs an answer to each of its own. */
  readonly questions?: (questions: Questions, state: State) => Questions;
  /** Gives the action to take in place of the one that the agent decoded from these answers. */
  readonly action?: (action: Action, answers: Answers | undefined) => Action;
  /** Replaces the twin. Without it the agent's twin keeps its own rules, whatever the new state and questions say. */
  readonly twin?: Twin;
}

/** An agent with its state, its questions, its twin or its actions changed. It keeps the agent's options. */
export function variantOf<State, Need extends Channel, Options>(
  agent: Agent<Need, Options> & StateOf<State>,
  variation: Variation<State, Need>,
): Agent<Need, Options> {
  const changesRequest = variation.state !== undefined || variation.questions !== undefined;
  return {
    ...agent,
    ...changesRequest && { inheritedTwin: agent.twin },
    description: undefined,
    twin: variation.twin ?? agent.twin,
    async start(context) {
      let observation: Observation<Need>;
      let answers: Answers | undefined;
      const ask = async (request: ModelRequest): Promise<Reply> => {
        const state = variation.state?.(request.state as State, observation) ?? request.state;
        const questions = variation.questions?.(request.questions, request.state as State) ?? request.questions;
        const reply = await context.ask({ ...request, state, questions });
        answers = reply.answers;
        return reply;
      };
      const policy = await agent.start({ ...context, ask: ask as Context["ask"] });
      return async (given) => {
        observation = given;
        answers = undefined;
        const action = await policy(given);
        return variation.action?.(action, answers) ?? action;
      };
    },
  };
}

/** Carries the type of an agent's state, for `variantOf`. No agent has the field at run time. */
export interface StateOf<State> {
  /** Never set. */
  readonly stateType?: State;
}
